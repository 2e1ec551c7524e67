#include "keeper.h"

#include "scales.h"

int zoo::Keeper::weigh(Food* food) { return food != nullptr ? food->grams : kTare; }
