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

/// `writePath` for the rest of a path, from the `parent` that its first `level` steps lead to.
Value writeBelow(Workspace& workspace, const Value& parent, PathView path, std::size_t level,
                 const Value& value);

/// With `prune`, parents that this leaves empty go too.
Value removePath(Workspace& workspace, const Value& root, PathView path, bool prune = false);

/// The position that an index names in a list of that size; `size` or more if it is outside.
inline std::size_t positionOf(std::int64_t index, std::size_t size) {
  const std::int64_t position = index < 0 ? index + static_cast<std::int64_t>(size) : index;
  return position < 0 || position > static_cast<std::int64_t>(size) ? SIZE_MAX
                                                                    : static_cast<std::size_t>(position);
}

/// The members that writing `key` into `parent` starts from; `where` is the parent's path. Fails if `parent`
/// cannot have such a field.
std::span<const Member> membersForWriting(Workspace& workspace, const Value& parent, std::string_view key,
                                          PathView where);
/// `original` with other members: an object, unless it was an XML leaf and can stay one.
Value withMembers(Workspace& workspace, const Value& original, std::span<const Member> members);

/// Whether `path` is `prefix` or leads on from it.
bool startsWith(PathView path, PathView prefix);

/// As an expression would spell it: a.`b c`[0]. A null step is `[*]`, and the empty path `$`.
std::string pathText(PathView path);

}  // namespace fieldwright
