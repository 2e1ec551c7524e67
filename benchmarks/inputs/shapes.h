// One small class in each of the five object forms, and a chain of ten bases.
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

class Root {
public:
    virtual ~Root() = default;
    int one() const { return one_; }

private:
    int one_ = 1;
};

class Depth1 : public Root {};
class Depth2 : public Depth1 {};
class Depth3 : public Depth2 {};
class Depth4 : public Depth3 {};
class Depth5 : public Depth4 {};
class Depth6 : public Depth5 {};
class Depth7 : public Depth6 {};
class Depth8 : public Depth7 {};
class Depth9 : public Depth8 {};
class Depth10 : public Depth9 {};

}  // namespace shapes
