#pragma once

#include "zoo/extras.h"

static_assert(__cplusplus >= 202002L);

namespace zoo {

struct Cat {
    int legs() const { return ZOO_LEGS; }
};

inline const char* motto() { return ZOO_MOTTO; }

}  // namespace zoo
