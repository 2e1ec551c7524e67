#include "api.h"

api::Cursor api::Shelf::start() const { return Cursor(items.data()); }
api::Item* api::topOf(Shelf& shelf) { return &shelf.items.back(); }
