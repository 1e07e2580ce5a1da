#pragma once

#include "rewriting/Window.h"

namespace slicewise {

/// Whether the outputs are chains of extracts, subviews and casts that select
/// the same elements for all values of the inputs. False says nothing.
bool areSameSymbolically(const Fragment &before, const Fragment &after);

} // namespace slicewise
