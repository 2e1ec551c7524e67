// For generated code: silences warnings about what the bound headers chose, which a binding cannot help.
// It has no include guard, because it is used between a push and a pop.
#include "genbindings/platform.h"

GB_QUIET
