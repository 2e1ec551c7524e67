// One small class in each of the five object forms.
#pragma once

namespace shapes {

#define SHAPES_POINT(Name)                   \
    struct Name {                            \
        double sum() const { return x + y; } \
        double x = 1;                        \
        double y = 0;                        \
    }

SHAPES_POINT(Full);
SHAPES_POINT(Extensible);
SHAPES_POINT(Table);
SHAPES_POINT(Light);
SHAPES_POINT(Id);

}  // namespace shapes
