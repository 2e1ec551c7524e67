// The names by which errors speak of the host's values: "config.lua: enemies[2].speed".
#pragma once

#include "genbindings/host.h"

namespace genbindings::detail {

/// Joins a name and what follows it: ".key", "[2]" or ": problem".
std::string followedBy(std::string_view name, std::string_view rest);
/// The name of where the steps up to `last` lead.
std::string nameOf(const Reference& root, const Step* last);
/// ".key" or "[2]" for the key at a stack index.
std::string keySuffix(Call& call, int index);
/// A Reference that remembers its name. It is empty for nil.
Reference namedReference(Call& call, int index, std::string_view name);

}  // namespace genbindings::detail
