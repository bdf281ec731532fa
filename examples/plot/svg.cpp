#include "svg.hpp"

#include <algorithm>
#include <cmath>

namespace plot {
namespace {

std::string pixels(double length) { return number_text(std::round(10 * length) / 10); }

std::string attribute(const std::string& name, double length) {
  return " " + name + "='" + pixels(length) + "'";
}

std::string escaped(const std::string& words) {
  std::string markup;
  for (const char c : words)
    markup += c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : std::string{c};
  return markup;
}

}  // namespace

std::string path(const std::vector<Line>& lines, const std::string& style) {
  std::string data;
  for (const Line& line : lines) {
    char command = 'M';
    for (const Point& point : line) {
      data += command + pixels(point.x) + "," + pixels(point.y);
      command = ' ';
    }
  }
  return "<path " + style + " d='" + data + "'/>\n";
}

std::string dots(const Line& centres, const std::string& colour) {
  std::string markup = "<g fill='" + colour + "'>";
  for (const Point& centre : centres)
    markup += "<circle" + attribute("cx", centre.x) + attribute("cy", centre.y) + " r='3'/>";
  return markup + "</g>\n";
}

std::string text(Point at, const std::string& words, const std::string& style) {
  return "<text" + attribute("x", at.x) + attribute("y", at.y) + (style.empty() ? "" : " ") + style + ">" +
         escaped(words) + "</text>\n";
}

std::string document(Point size, const std::string& title, const std::string& body) {
  const std::string extent = attribute("width", size.x) + attribute("height", size.y);
  return "<svg xmlns='http://www.w3.org/2000/svg'" + extent + " viewBox='0 0 " + pixels(size.x) + " " +
         pixels(size.y) + "' role='img' font-family='sans-serif' font-size='12' fill='#222'>\n<title>" +
         escaped(title) + "</title>\n<rect" + extent + " rx='8' fill='#fff'/>\n" + body + "</svg>\n";
}

Point Panel::at(double x_value, double y_value) const {
  return {corner.x + size.x * x.place(std::clamp(x_value, x.low(), x.high())),
          corner.y + size.y * (1 - y.place(std::clamp(y_value, y.low(), y.high())))};
}

std::string Panel::frame(const std::string& x_label, const std::string& y_label) const {
  const std::string centred = "text-anchor='middle'";
  const double left = corner.x;
  const double bottom = corner.y + size.y;
  std::vector<Line> lines{{corner, {left, bottom}, {left + size.x, bottom}}};
  std::string markup;
  for (const auto& [place, label] : x.ticks(9)) {
    const double across = left + size.x * place;
    lines.push_back({{across, bottom}, {across, bottom + 4}});
    markup += text({across, bottom + 18}, label, centred);
  }
  for (const auto& [place, label] : y.ticks(6)) {
    const double down = bottom - size.y * place;
    lines.push_back({{left, down}, {left - 4, down}});
    markup += text({left - 7, down + 4}, label, "text-anchor='end'");
  }
  markup += text({left + size.x / 2, bottom + 36}, x.label(x_label), centred);
  markup += text({-(corner.y + size.y / 2), left - 62}, y_label, centred + " transform='rotate(-90)'");
  return path(lines, "fill='none' stroke='#555'") + markup;
}

}  // namespace plot
