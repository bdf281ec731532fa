// All of Kybos but MPI and the adapters.
#pragma once

#include <kybos/core/concepts.hpp>
#include <kybos/core/stream_exhausted.hpp>
#include <kybos/core/words.hpp>
#include <kybos/distribution/bits.hpp>
#include <kybos/distribution/exponential.hpp>
#include <kybos/distribution/grid.hpp>
#include <kybos/distribution/normal.hpp>
#include <kybos/distribution/pick.hpp>
#include <kybos/distribution/range.hpp>
#include <kybos/distribution/unicode_scalar.hpp>
#include <kybos/distribution/uniform.hpp>
#include <kybos/distribution/uniform_half.hpp>
#include <kybos/distribution/uniform_open.hpp>
#include <kybos/fill/allocate.hpp>
#include <kybos/fill/instruction_set.hpp>
#include <kybos/fill/rand_fill.hpp>
#include <kybos/generator/checkpoint.hpp>
#include <kybos/generator/children.hpp>
#include <kybos/generator/draw.hpp>
#include <kybos/generator/generator.hpp>
#include <kybos/generator/pack.hpp>
#include <kybos/generator/position.hpp>
#include <kybos/generator/stateful_rng.hpp>
