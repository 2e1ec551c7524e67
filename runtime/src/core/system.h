// The half of platform.h that only the runtime's sources see.
#pragma once

#define GENBINDINGS_NEEDS_SYSTEM
#include "genbindings/platform.h"
