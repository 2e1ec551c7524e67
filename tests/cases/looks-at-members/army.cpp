#include "api.h"

void api::Army::replace(int position) {
    const auto old = std::next(units.begin(), position - 1);
    units.insert(old, Unit());
    units.erase(old);
}
