// Bindings as people wrote them for tolua++. Nothing here knows about genbindings.
extern "C" {
#include "tolua++.h"
}
#include "LuaBasicConversions.h"
#include "scene.h"
#include "tolua_fix.h"

using namespace cocos2d;

namespace {

/// A node that no ini binds.
class Gauge : public Node {
public:
    double level = 0;
};

/// Not a Ref, so Lua deletes it.
struct Ticket {
    Ticket() { ++open; }
    ~Ticket() { --open; }
    static inline int open = 0;
};

int node_getPosition(lua_State* L) {
    Node* self = nullptr;
    tolua_Error error;
    if (!tolua_isusertype(L, 1, "cc.Node", 0, &error) || !tolua_isnoobj(L, 2, &error)) goto failed;
    self = static_cast<Node*>(tolua_tousertype(L, 1, 0));
    tolua_pushnumber(L, self->getPosition().x);
    tolua_pushnumber(L, self->getPosition().y);
    return 2;
failed:
    tolua_error(L, "#ferror in function 'getPosition'.", &error);
    return 0;
}

int node_registerScriptHandler(lua_State* L) {
    tolua_Error error;
    if (!tolua_isusertype(L, 1, "cc.Node", 0, &error) || !toluafix_isfunction(L, 2, "LUA_FUNCTION", 0, &error)) {
        tolua_error(L, "#ferror in function 'registerScriptHandler'.", &error);
    }
    static_cast<Node*>(tolua_tousertype(L, 1, 0))->setScriptHandler(toluafix_ref_function(L, 2, 0));
    return 0;
}

/// Replaces a generated method, to take two numbers too.
int node_setContentSize(lua_State* L) {
    auto* self = static_cast<Node*>(tolua_tousertype(L, 1, 0));
    Size size;
    double width = 0;
    int height = 0;
    if (luaval_to_number(L, 2, &width, "setContentSize") && luaval_to_int32(L, 3, &height, "setContentSize")) {
        size = {static_cast<float>(width), static_cast<float>(height)};
    } else if (!luaval_to_size(L, 2, &size, "setContentSize")) {
        tolua_error(L, "setContentSize wants a size", nullptr);
    }
    self->setContentSize(size);
    size_to_luaval(L, size);
    return 1;
}

int node_findChild(lua_State* L) {
    Node* parent = nullptr;
    std::string name;
    if (!luaval_to_object<Node>(L, 1, "cc.Node", &parent) || !luaval_to_std_string(L, 2, &name)) return 0;
    for (Node* child : parent->getChildren()) {
        if (child->getName() != name) continue;
        object_to_luaval<Node>(L, "cc.Node", child);
        return 1;
    }
    return 0;
}

int node_replaceChildren(lua_State* L) {
    auto* self = static_cast<Node*>(tolua_tousertype(L, 1, 0));
    Vector<Node*> children;
    if (!luaval_to_ccvector(L, 2, &children)) return 0;
    for (Node* child : Vector<Node*>(self->getChildren())) child->removeFromParent();
    for (Node* child : children) self->addChild(child);
    ccvector_to_luaval(L, self->getChildren());
    return 1;
}

int gauge_create(lua_State* L) {
    tolua_Error error;
    if (!tolua_isusertable(L, 1, "cc.Gauge", 0, &error)) tolua_error(L, "#ferror in function 'create'.", &error);
    Gauge* gauge = autoreleased(new Gauge());
    toluafix_pushusertype_ccobject(L, static_cast<int>(gauge->_ID), &gauge->_luaID, gauge, "cc.Gauge");
    return 1;
}

/// Makes one that Lua first meets through a generated function.
int gauge_addTo(lua_State* L) {
    static_cast<Node*>(tolua_tousertype(L, 2, 0))->addChild(autoreleased(new Gauge()), 9);
    return 0;
}

int gauge_getLevel(lua_State* L) {
    tolua_pushnumber(L, static_cast<Gauge*>(tolua_tousertype(L, 1, 0))->level);
    return 1;
}

int gauge_setLevel(lua_State* L) {
    static_cast<Gauge*>(tolua_tousertype(L, 1, 0))->level = tolua_tonumber(L, 2, 0);
    return 0;
}

int ticket_new(lua_State* L) {
    tolua_pushusertype(L, Mtolua_new(Ticket()), "Ticket");
    tolua_register_gc(L, lua_gettop(L));
    return 1;
}

int ticket_collect(lua_State* L) {
    Mtolua_delete(static_cast<Ticket*>(tolua_tousertype(L, 1, 0)));
    return 0;
}

int openTickets(lua_State* L) {
    tolua_pushnumber(L, Ticket::open);
    return 1;
}

void extendNode(lua_State* L) {
    lua_pushstring(L, "cc.Node");
    lua_rawget(L, LUA_REGISTRYINDEX);
    if (lua_istable(L, -1)) {
        tolua_function(L, "registerScriptHandler", node_registerScriptHandler);
        tolua_function(L, "findChild", node_findChild);
        tolua_function(L, "replaceChildren", node_replaceChildren);
        lua_pushstring(L, "getPosition");
        lua_pushcfunction(L, node_getPosition);
        lua_rawset(L, -3);
        lua_pushstring(L, "setContentSize");
        lua_pushcfunction(L, node_setContentSize);
        lua_rawset(L, -3);
    }
    lua_pop(L, 1);
}

}  // namespace

int register_all_manual(lua_State* L) {
    extendNode(L);
    tolua_open(L);
    tolua_usertype(L, "cc.Gauge");
    tolua_usertype(L, "Ticket");
    tolua_module(L, "cc", 0);
    tolua_beginmodule(L, "cc");
    tolua_constant(L, "MAX_LEVEL", 10);
    tolua_variable(L, "openTickets", openTickets, nullptr);

    tolua_cclass(L, "Gauge", "cc.Gauge", "cc.Node", nullptr);
    tolua_beginmodule(L, "Gauge");
    tolua_function(L, "create", gauge_create);
    tolua_function(L, "addTo", gauge_addTo);
    tolua_variable(L, "level", gauge_getLevel, gauge_setLevel);
    tolua_endmodule(L);
    g_luaType[typeid(Gauge).name()] = "cc.Gauge";
    g_typeCast["Gauge"] = "cc.Gauge";

    tolua_cclass(L, "Ticket", "Ticket", "", ticket_collect);
    tolua_beginmodule(L, "Ticket");
    tolua_function(L, "new", ticket_new);
    tolua_endmodule(L);
    tolua_endmodule(L);
    return 1;
}
