#pragma once

namespace zoo {

struct Food {
    int grams = 5;
};

class Keeper {
public:
    int weigh(Food* food);
};

}  // namespace zoo
