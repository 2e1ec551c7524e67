#include "views.h"

#include "../convert/tables.h"
#include "../core/errors.h"
#include "../core/handles.h"
#include "../core/protect.h"
#include "../lifetime/disturbances.h"
#include "../lifetime/objects.h"
#include "../lifetime/places.h"
#include "../lifetime/records.h"
#include "../lifetime/relocation.h"
#include "../lifetime/view_keeping.h"
#include "dispatch.h"
#include "entries.h"
#include "genbindings/views.h"
#include "genbindings/walks.h"
#include "members.h"
#include "scope.h"

namespace genbindings::detail {
namespace {

struct View {
    explicit View(Record& view)
        : record(view), place(*placeIn(view)), ops(*place.view), container(view.handle->object) {}

    std::size_t size() const { return ops.size(container); }

    Record& record;
    Place& place;
    const ViewOps& ops;
    void* container;
};

/// The C++ index for the key, or SIZE_MAX if that is no position.
std::size_t indexInView(const Call& call) {
    std::int64_t position = 0;
    const bool isPosition = lua::readWholeNumber(call.L, kKeyIndex, position) && position > 0;
    return isPosition ? static_cast<std::size_t>(position - 1) : SIZE_MAX;
}

void forgetOldContents(State& state) {
    state.overwritten = {};
    if (state.oldContents != LUA_NOREF) releaseRef(state, std::exchange(state.oldContents, LUA_NOREF));
}

/// The call's object.
View viewOf(const Call& call) {
    if (call.state->overwritten.slot == call.selfHandle->slot) forgetOldContents(*call.state);
    return View(call.state->record(call.selfHandle->slot));
}

int viewLength(Call& call) {
    lua::pushInteger(call.L, static_cast<std::int64_t>(viewOf(call).size()));
    return 1;
}

int readView(Call& call) {
    const View view = viewOf(call);
    const std::size_t index = view.ops.kind == ViewKind::Map ? 0 : indexInView(call);
    if (view.ops.kind == ViewKind::Map ? call.isNil(kKeyIndex) : index >= view.size()) return call.push(nullptr);
    view.ops.get(call, view.record, view.container, index);
    return 1;
}

/// Refuses a write that would pull an object, or the container, from under a call that is still running.
void requireIdle(Call& call, const View& view, const void* part) {
    const auto isAffected = [&](const Handle* handle) {
        const Record* record = call.state->recordOf(handle);
        if (record == &view.record) return true;
        while (record != nullptr && record->parent() != &view.record) record = record->parent();
        const Loan* loan = record != nullptr ? loanOf(*record) : nullptr;
        if (loan == nullptr || loan->place == nullptr) return false;
        if (part == nullptr) return (view.place.shape->flags & kContiguous) != 0;
        return loan->entry->first - numberOf(part) < view.place.shape->partSize;
    };
    for (const Call* outer = call.outer; outer != nullptr; outer = outer->outer) {
        if (anyOperand(*outer, isAffected)) call.fail("a running call is using the container or that element");
    }
}

/// `table.remove(view, position)` shifts the elements before it takes the last one away.
bool isShifting(lua_State* L) {
    lua_Debug caller;
    if (lua_getstack(L, 1, &caller) == 0 || lua_getinfo(L, "S", &caller) == 0 || *caller.what != 'C') return false;
    if (lua_getlocal(L, &caller, 2) == nullptr) return false;
    const bool hasPosition = lua_type(L, -1) == LUA_TNUMBER;
    lua_pop(L, 1);
    return hasPosition;
}

bool breaksWalk(const Call& call, const View& view, unsigned change) {
    if (change == kOverwrites) return view.ops.kind == ViewKind::List && isShifting(call.L);
    return change == kAppends ? view.ops.jumps : change != kMoves;
}

/// Runs the write, and tells the handles of the parts.
template <class Write>
void changeView(Call& call, const View& view, unsigned change, Write write) {
    State& state = *call.state;
    if (call.outer != nullptr && isWalked(call, view.container) && breaksWalk(call, view, change)) {
        requireUnwalked(call, view.container, view.place.name);
    }
    const RecordId id = idOf(view.record);
    const Outline before = outlineOf(call, view.record);
    write();
    if (state.find(id) == nullptr) return;  // an element's destructor has ended it
    if (view.place.name != nullptr && state.watchers != 0) {
        stampHolders(state, view.record.parent(), {view.place.name, nullptr, 0, false, {}}, change);
    }
    settleChange(call, view.record, before, change);
    if (state.find(id) != nullptr) releaseAbsent(state, view.record);
}

void eraseFromView(Call& call, const View& view, std::size_t index) {
    if (view.ops.erase == nullptr) call.fail("its elements cannot be removed");
    changeView(call, view, view.ops.kind == ViewKind::List ? kTruncates : kFrees,
               [&] { view.ops.erase(call, view.record, view.container, index); });
}

/// What cannot be copied changes places with the element that it is assigned to, which is how `table` moves it.
bool swapInView(Call& call, const View& view, std::size_t index, Record* source) {
    Loan* loan = source != nullptr && view.ops.swap != nullptr && confirm(*source->handle) ? loanOf(*source) : nullptr;
    if (loan == nullptr || loan->place != &view.place) return false;
    if (index >= view.size()) call.refuse(kValueIndex, "it is in the container already, and cannot be copied");
    if (source->handle->cls->ancestor(view.place.shape->part) == nullptr) return false;
    const Shape& shape = *view.place.shape;
    PartKey from = keyOf(*loan);
    const PartKey to{static_cast<std::int64_t>(index), {}};
    void* target = loan->located ? shape.find(view.container, to) : nullptr;
    if (!loan->located) {
        walkParts(shape, view.container, false, [&](const PartKey& key, void* part) {
            if (numberOf(part) == loan->entry->first) from = key;
            if (key.number == to.number) target = part;
            return true;
        });
    }
    if (from.number == to.number) return true;
    const bool moves = (shape.flags & kByPointer) == 0;
    if (moves && call.outer != nullptr) {
        for (void* part : {source->handle->object, target}) requireIdle(call, view, part);
    }
    Record* other = wholePartAt(view.record, target);
    view.ops.swap(view.container, index, static_cast<std::size_t>(from.number));
    locate(*loan, to);
    if (other != nullptr) locate(*loanOf(*other), from);
    if (moves) swapParts(*call.state, view.record, *source, other, target);
    return true;
}

void setInView(Call& call, const View& view, std::size_t index, unsigned change) {
    if (view.ops.set == nullptr) call.fail("its elements cannot be replaced, since they cannot be copied");
    Record* source = call.state->recordOf(findHandle(call, kValueIndex));
    const RecordId sourceId = source != nullptr ? idOf(*source) : RecordId{};
    if (source != nullptr && source->owns() && (view.place.how & kOwnsPointees) != 0) {
        call.refuse(kValueIndex, "the container deletes its elements, and Lua owns this one; add it with a method");
    }
    if (swapInView(call, view, index, source)) return;
    lua_pushvalue(call.L, kValueIndex);  // reading a view puts a copy in its place
    const RecordId id = idOf(view.record);
    void* part = nullptr;
    changeView(call, view, change, [&] { part = view.ops.set(call, view.record, view.container, index); });
    if (call.state->find(id) != nullptr) {
        notePlacement(call, view.record, sourceId, part, {static_cast<std::int64_t>(index), {}});
    }
}

[[noreturn]] GB_COLD void refusePosition(Call& call, std::size_t last) {
    call.refuse(kKeyIndex,
                join({"expected a position from 1 to ", std::to_string(last), ", got ", describe(call, kKeyIndex),
                      " (this writes to C++; for a table, use genbindings.copy or the rule copied_containers)"}));
}

/// An array's slot takes nil like a field. In a list, nil is more likely meant to remove, unless `table` is shifting
/// one.
void nilToNull(Call& call, const View& view, std::size_t index) {
    if (view.ops.kind != ViewKind::Fixed) {
        view.ops.get(call, view.record, view.container, index + 1);
        const bool isShifted = call.isNil(-1);
        lua_pop(call.L, 1);
        if (!isShifted) return;
    }
    lua_pushlightuserdata(call.L, nullptr);
    lua_replace(call.L, kValueIndex);
}

void writeList(Call& call, const View& view) {
    const ViewKind kind = view.ops.kind;
    const std::size_t index = indexInView(call);
    const std::size_t size = view.size();
    if (call.isNil(kValueIndex) && kind != ViewKind::Fixed) {
        if (index >= size) return;
        if (index + 1 == size || kind == ViewKind::Set) return eraseFromView(call, view, index);
    }
    const std::size_t last = kind == ViewKind::Fixed ? size : size + 1;
    if (index >= last) refusePosition(call, last);
    if (kind == ViewKind::Set && index < size) {
        call.fail("a set keeps its own order; add with table.insert(set, x), and remove with genbindings.remove");
    }
    if (view.ops.holdsPointers && call.isNil(kValueIndex)) nilToNull(call, view, index);
    setInView(call, view, index, kind == ViewKind::Set ? kMoves : (index == size ? kAppends : kOverwrites));
}

int writeView(Call& call) {
    const View view = viewOf(call);
    if (view.ops.kind != ViewKind::Map) {
        writeList(call, view);
    } else if (call.isNil(kValueIndex)) {
        eraseFromView(call, view, 0);
    } else {
        setInView(call, view, 0, kOverwrites);
    }
    return 0;
}

/// Upvalues: the view; a table of its keys or elements, or nil; their number; how many have been visited; whether it
/// is a map.
int nextInView(lua_State* L) {
    const bool isMap = lua_toboolean(L, lua_upvalueindex(5)) != 0;
    const bool isListed = !lua_isnil(L, lua_upvalueindex(2));
    for (lua_Integer position = lua_tointeger(L, lua_upvalueindex(4)) + 1;; ++position) {
        lua_settop(L, 0);
        if (position > lua_tointeger(L, lua_upvalueindex(3))) return 0;
        lua_pushinteger(L, position);
        lua_replace(L, lua_upvalueindex(4));
        isMap ? static_cast<void>(lua::rawGetIndex(L, lua_upvalueindex(2), position)) : lua_pushinteger(L, position);
        lua_pushvalue(L, 1);
        lua_gettable(L, lua_upvalueindex(isListed && !isMap ? 2 : 1));
        if (!lua_isnil(L, -1)) return 2;
    }
}

/// No C++ iterator is held, so the loop's body may change the container.
int iterateView(Call& call) {
    const View view = viewOf(call);
    const bool isIndexed = view.ops.kind == ViewKind::Fixed || view.ops.jumps;
    protectWith(call, 1, [&, L = call.L] {
        lua_pushvalue(L, 1);
        isIndexed ? lua_pushnil(L) : lua_newtable(L);
        lua_pushinteger(
            L, isIndexed ? static_cast<lua_Integer>(view.size()) : view.ops.list(call, view.record, view.container));
        lua_pushinteger(L, 0);
        lua_pushboolean(L, static_cast<int>(view.ops.kind == ViewKind::Map));
        lua_pushcclosure(L, nextInView, 5);
    });
    return 1;
}

/// For elements that cannot be copied, which stay borrowed. The view is at index 1.
void copyElementwise(lua_State* L) {
    luaL_getmetafield(L, 1, "__pairs");
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
    lua_newtable(L);
    for (;; lua_rawset(L, 3)) {
        lua_pushvalue(L, 2);
        lua_call(L, 0, 2);
        if (lua_isnil(L, -2)) return lua_settop(L, 3);
        if (viewAt(L, -1) == nullptr) continue;
        lua_pushcfunction(L, copyView);
        lua_insert(L, -2);
        lua_call(L, 1, 1);
    }
}

/// Copies that last have to keep what they point to. Those for an argument are covered by its own effects.
int copyContentsOf(lua_State* L, bool last) {
    lua_settop(L, 1);
    guarded(L, [last](Call& call) {
        if (const Handle* handle = toHandle(call.L, 1); handle != nullptr && (handle->cls->flags & kTableForm) != 0) {
            call.takeSelf(handle->cls->key, 0);
            return pushAsTable(call, *handle->cls, call.selfObject);
        }
        call.takeSelf(typeKey<Container>, 0);
        const View view = viewOf(call);
        if (view.ops.copy == nullptr) return;
        call.protect([&] { view.ops.copy(call, view.container); });
        if (last) keepInCopies(call, view.record);
    });
    if (lua_gettop(L) == 1) copyElementwise(L);
    return 1;
}

/// A null element would leave a hole, which is no list.
int viewAsArgument(lua_State* L) {
    const Handle& handle = *toHandle(L, 1);
    State& state = *handle.cls->state;
    if (const Record* overwritten = state.find(state.overwritten);
        overwritten != nullptr && overwritten->handle == &handle) {
        lua::pushRef(L, state.oldContents);
        forgetOldContents(state);
        return 1;
    }
    copyContentsOf(L, false);
    const ViewOps* ops = viewAt(L, 1);
    const std::size_t size = ops != nullptr && ops->kind != ViewKind::Map ? ops->size(toHandle(L, 1)->object) : 0;
    for (lua_Integer position = 1; position <= static_cast<lua_Integer>(size); ++position) {
        const bool isHole = lua::rawGetIndex(L, -1, position) == LUA_TNIL;
        lua_pop(L, 1);
        if (!isHole) continue;
        lua_pushlightuserdata(L, nullptr);
        lua::rawSetIndex(L, -2, position);
    }
    return 1;
}

constexpr Matcher kAnyValues[] = {[](Call&, int) { return 0; }, [](Call&, int) { return 0; }};
constexpr Overload kViewFunctions[] = {
    {"__len()", viewLength, 0, 0, kMethod | kConst},
    {"__pairs()", iterateView, 0, 0, kMethod | kConst},
    {"__index(key)", readView, 1, 1, kMethod | kConst, kAnyValues},
    {"__newindex(key, value)", writeView, 2, 2, kMethod, kAnyValues},
};
constexpr ClassInfo kViewClass = {"container", "", typeKey<Container>, 0, 0, {}, kViewFunctions, {}};

/// Needs Lua errors to be allowed.
GB_COLD void describeViews(State& state, lua_State* L) {
    Class& cls = describeClass(state, L, kViewClass);
    refreshClasses(state, L);
    lua::pushRef(L, cls.metatable);
    for (const std::size_t which : {kGetElement, kSetElement}) {  // a view has no members to look through first
        Binding* binding = cls.operators[cls.operatorStart[which]];
        pushClosure(L, entryFor(*binding), binding);
        lua_setfield(L, -2, kOperatorNames[which]);
    }
    lua_pushstring(L, "container (genbindings.copy makes a table of it)");  // for Lua's own errors
    lua_setfield(L, -2, "__name");
    lua_pop(L, 1);
    state.viewClass = &cls;
    state.viewAsArgument = viewAsArgument;
}

}  // namespace

const ViewOps* viewAt(lua_State* L, int index) {
    const Handle* handle = toHandle(L, index);
    const Record* record = handle != nullptr && handle->alive() ? handle->cls->state->recordOf(handle) : nullptr;
    const Place* place = record != nullptr ? placeIn(*record) : nullptr;
    return place != nullptr ? place->view : nullptr;
}

int copyView(lua_State* L) { return copyContentsOf(L, true); }

Record* pushView(Call& call, void* container, const ViewOps& ops, unsigned how, const char* name) {
    if (GB_UNLIKELY(call.state->viewClass == nullptr)) call.protect([&] { describeViews(*call.state, call.L); });
    Record* record = pushPlace(call, container, *ops.shape, how, name);
    placeIn(*record)->view = &ops;
    if (call.state->overwritten.slot == record->slot) forgetOldContents(*call.state);
    return record;
}

void beforeWrite(Call& call, Record& view, void* old, void* element, Extracted (*extract)(void* element)) {
    if (call.outer != nullptr) requireIdle(call, viewOf(call), old);
    keepWritten(call, view);
    if (old != nullptr) vacatePart(call, view, old, element, extract);
}

void* viewedContainer(Call& call, int position, TypeKey type) {
    const int index = call.stackIndex(position);
    const ViewOps* ops = viewAt(call.L, index);
    if (ops == nullptr || *ops->shape->type != *type) return nullptr;
    void* container = call.object(index, typeKey<Container>, kMutable);
    Record& record = call.state->record(toHandle(call.L, index)->slot);
    if (call.outer != nullptr) requireIdle(call, View(record), nullptr);
    const char* name = placeIn(record)->name;
    if (ops->shape->walk != nullptr || name != nullptr)
        disturb(call, {position, name != nullptr ? name : "", container, ops->shape, 1}, kFrees);
    return container;
}

/// A view whose field is assigned from another one may be assigned next, and then stands for what it had.
void prepareAssignment(Call& call, void* container, TypeKey type) {
    State& state = *call.state;
    requireUnwalked(call, container, nullptr);
    if (viewAt(call.L, call.stackIndex(1)) == nullptr) return;
    requireView(call, call.stackIndex(1));
    forgetOldContents(state);
    const Shape shape{type, nullptr, 0, 0, nullptr, nullptr, nullptr};
    const Record* old = findPlace(state, container, shape);
    const int top = lua_gettop(call.L);
    if (old != nullptr && placeIn(*old)->view != nullptr && pushHandle(state, call.L, *old)) {
        const RecordId id = idOf(*old);
        requireView(call, top + 1);
        state.oldContents = tryAcquireRef(state, call.L, top + 1);
        if (state.oldContents == LUA_NOREF) throw std::bad_alloc();
        state.overwritten = id;
    }
    lua_settop(call.L, top);
}

void keepAs(Record& view, const char* place) { placeIn(view)->keptAs = place; }

bool isTransient(Call& call, const void* address) {
    return (call.flags & kInTable) != 0 || call.ownsTemporary(address);
}

}  // namespace genbindings::detail
