// Fixed paths into a value, and edits along them. An edit copies the containers on the way and no more.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "value/value.hpp"
#include "value/workspace.hpp"

namespace fieldwright {

/// Each step is text (a key) or a whole number in Scaled form (an index; negative counts from the end).
using Path = std::vector<Value>;
using PathView = std::span<const Value>;

/// Missing if the path leads nowhere. A list of XML repeats is returned like any list.
Value readPath(const Value& root, PathView path);

/// An existing field keeps its place, a new one goes last, and absent parents are created. An index may be
/// one past the end. Fails if a parent is something else, as writing would lose it.
Value writePath(Workspace& workspace, const Value& root, PathView path, const Value& value);

/// With `prune`, parents that this leaves empty go too.
Value removePath(Workspace& workspace, const Value& root, PathView path, bool prune = false);

/// As an expression would spell it: a.`b c`[0].
std::string pathText(PathView path);

}  // namespace fieldwright
