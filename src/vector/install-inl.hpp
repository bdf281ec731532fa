// Fills in a table of transforms. It must follow their definitions.

template <class Recipe>
void install(Transform<Recipe>& slot) {
  slot.run = transform;
}

template <class... Recipe>
void install(Transform<List<Recipe...>>& slots) {
  (install(static_cast<Transform<Recipe>&>(slots)), ...);
}
