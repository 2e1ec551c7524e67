// Objects that are copied to and from plain tables, and other temporaries made from arguments.
#pragma once

#include "../core/classes.h"

namespace genbindings::detail {

bool readsFromTable(const Class& cls);
int matchTable(Call& call, const Class& cls, int index);
/// An object that the call owns, with the table's fields.
void* objectFromTable(Call& call, Class& cls, int index);
/// An object that the call owns, made from the value at `index`, or from nothing if that is 0.
void* constructTemporary(Call& call, const Overload& constructor, int index);
/// Gives the object the fields that the table has.
void assignFromTable(Call& call, Class& cls, void* object, int index);
void pushAsTable(Call& call, Class& cls, void* object);
/// After a successful call, copies the object's fields into the table at that index.
void writeBackAtEnd(Call& call, Class& cls, void* object, int index);

}  // namespace genbindings::detail
