// What a host or a profile needs to set up the tolua++ compatibility part.
#pragma once
#include "genbindings/hide_macros.h"

#include "genbindings/description.h"
#include "genbindings/lua_api.h"
#include "tolua_fix.h"

namespace genbindings::compat {

/// Makes the global `tolua`, enters each class in the registry under its type name, and lets raw writes to the
/// table of an extensible class reach its objects and subclasses. Call it after opening a module.
void open(lua_State* L);

/// The base of the classes whose objects are known by an id. Each function takes a pointer to that base.
struct TrackedBase {
    TypeKey key;
    int (*identify)(void* object);
    const int* (*placeOfId)(void* object);  // reads nothing
    const char* (*typeName)(void* object);  // what the host lists for the object's own class, or null
};

/// Asks about each such object when it gets a handle. The handle then lasts until
/// toluafix_remove_ccobject_by_refid is given its id.
void identifyTracked(lua_State* L, const TrackedBase& base);

/// Sends the errors of handlers and callbacks to the global function of that name, while there is one.
void reportErrorsTo(lua_State* L, const char* globalName);

/// Calls a handler with the top `arguments` values, and pops them. An error is reported, not raised.
/// Returns the handler's result if that is a number or a boolean, and otherwise 0.
int runHandler(lua_State* L, int handler, int arguments);

/// The object at an index as the class of that type name, for a live object of that class. Nil gives null, and
/// so does an argument whose death the host has reported.
bool readObject(lua_State* L, int index, const char* type, void*& object);
/// The type name of the C++ class `key` if it is bound and is a `type`, and otherwise `type`.
const char* nearestTypeName(lua_State* L, TypeKey key, const char* type);

}  // namespace genbindings::compat

#include "genbindings/restore_macros.h"
