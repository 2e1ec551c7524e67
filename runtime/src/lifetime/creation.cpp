#include "creation.h"

#include "../convert/tables.h"
#include "../core/classes.h"
#include "../core/errors.h"
#include "../core/handles.h"
#include "../core/protect.h"
#include "ownership.h"
#include "records.h"

namespace genbindings {
namespace detail {
namespace {

/// Lua aligns a userdata to 8 bytes only.
GB_INLINE Handle& pushUserdata(lua_State* L, Class& cls, std::size_t size, std::size_t alignment) {
    const std::size_t padding = alignment > alignof(Handle) ? alignment - alignof(Handle) : 0;
    void* memory = lua_newuserdata(L, sizeof(Handle) + padding + size);
    char* after = static_cast<char*>(memory) + sizeof(Handle);
    void* object = after + (padding != 0 ? -reinterpret_cast<std::uintptr_t>(after) & (alignment - 1) : 0);
    return *::new (memory) Handle{kHandleTag, 0, &cls, object};
}

void* allocateScratch(Call& call, const Layout& layout) {
    call.lastScratch = &call.addTemporary(layout.size, layout.alignment);
    call.lastLayout = &layout;
    call.flags |= kInScratch;
    return call.lastScratch->object;
}

/// `heap` is null for an object that lives in its userdata.
GB_INLINE void* allocateRecorded(Call& call, Class& cls, const Layout& layout, const HeapInfo* heap,
                                 std::size_t alignment) {
    State& state = *call.state;
    Record* record = nullptr;
    allocating(call, [&record, &state, &cls, L = call.L, size = layout.size, heap, alignment] {
        paceCollector(state, L, size);
        Handle& handle = pushUserdata(L, cls, heap != nullptr ? 0 : size, alignment);
        if (heap != nullptr) handle.object = nullptr;
        record = heap != nullptr ? &attachRecord(state, L, handle) : &attachInlineRecord(state, L, handle);
    });
    call.created = record;
    call.lastLayout = &layout;
    if (GB_UNLIKELY(layout.small)) record->small = true;
    if (heap != nullptr) {
        if (layout.size > kSurcharge) chargeFor(state, layout.size);  // Lua sees none of it
        record->ownership = Ownership::Heap;
        record->handle->object = record->details->owned = heap->allocate();
        record->destroy() = heap->deallocate;  // until the constructor has returned
    }
    void* object = record->handle->object;
    indexOwned(state, *record);
    return object;
}

GB_NOINLINE GB_FLATTEN void* allocatePlainObject(Call& call, Class& cls, const Layout& layout) {
    GB_ASSUME((call.flags & kAllocatesWithCare) == 0);
    return allocateRecorded(call, cls, layout, nullptr, alignof(Handle));
}

void* allocateRecordedSlowly(Call& call, Class& cls, const Layout& layout) {
    const HeapInfo* heap = cls.info != nullptr ? cls.info->heap : nullptr;
    if (cls.counted != nullptr && heap == nullptr) {
        refuseCall({cls.name, " has a counted base; repeat that base's ref_counted rule in its own module"});
    }
    if (heap == nullptr && layout.alignment <= alignof(Handle)) cls.flags |= kPlainObject;
    return allocateRecorded(call, cls, layout, heap, layout.alignment);
}

GB_INLINE void* allocateValue(Call& call, Class& cls, std::size_t size, std::size_t alignment) {
    void* object = nullptr;
    allocating(call, [&object, &cls, L = call.L, size, alignment] {
        object = pushUserdata(L, cls, size, alignment).object;
        lua::pushRef(L, cls.valueMetatable);
        lua_setmetatable(L, -2);
    });
    return object;
}

GB_NOINLINE void* allocatePlainValue(Call& call, Class& cls, const Layout& layout) {
    GB_ASSUME((call.flags & kAllocatesWithCare) == 0);
    return allocateValue(call, cls, layout.size, alignof(Handle));
}

void* allocateValueSlowly(Call& call, Class& cls, const Layout& layout) {
    if (cls.valueMetatable == LUA_NOREF) call.protect([&] { call.state->createValueMetatable(cls, call.L); });
    if (layout.alignment <= alignof(Handle)) cls.flags |= kPlainValue;
    return allocateValue(call, cls, layout.size, layout.alignment);
}

GB_NOINLINE void* allocateAnyObject(Call& call, Class* known, const Layout& layout) {
    Class& cls = GB_LIKELY(known != nullptr) ? *known : declareClassProtected(call, layout.key);
    if (GB_UNLIKELY((call.flags & kIntoScratch) != 0 || (cls.flags & kTableForm) != 0))
        return allocateScratch(call, layout);
    cls.size = layout.size;
    if (!layout.small || (cls.flags & kNeedsRecord) != 0) return allocateRecordedSlowly(call, cls, layout);
    return allocateValueSlowly(call, cls, layout);
}

void adoptCounted(State& state, Record& record) {
    const Class& cls = *record.handle->cls;
    const CountInfo& counting = countingOf(cls);
    void* counted = cls.counted->locate(record.handle->object);
    record.details->owned = counted;
    if (counting.handOver != nullptr) {
        record.ownership = Ownership::Borrowed;
        record.destroy() = nullptr;
        if (cls.info->identify != nullptr)
            detailsOf(record).dynamicType = cls.info->identify(record.handle->object).type;
        updateAnchor(state, record);
        return counting.handOver(counted);
    }
    record.ownership = Ownership::Counted;
    record.destroy() = counting.release;
    if (counting.count != nullptr ? counting.count(counted) == 0 : !counting.startsAtOne) counting.retain(counted);
}

GB_NOINLINE void adoptSpecial(Call& call, Record& record) {
    const Class& cls = *record.handle->cls;
    const HeapInfo* heap = cls.info->heap;
    if (heap != nullptr) record.destroy() = heap->destroy;
    if (cls.counted != nullptr) adoptCounted(*call.state, record);
    if ((cls.flags & kHasAliases) != 0) indexAliases(*call.state, record);
    if (heap != nullptr && heap->share != nullptr) convertToShared(*call.state, record);
    if ((cls.flags & kHasWeight) != 0) chargeFor(*call.state, weightOf(record));
    presentHandle(call, record);
}

GB_NOINLINE void endStaleAt(State& state, Record& record) {
    void* address = record.handle->object;
    const auto isStale = [](const Record& other) { return !other.owns(); };
    while (auto* stale = state.identity.find<Record>(address, isStale)) {
        if (descendsFrom(stale, record)) break;
        destroyRecord(state, *stale, Death::Destroyed);
    }
}

}  // namespace

GB_DIRECT void indexOwned(State& state, Record& record) {
    void* address = record.handle->object;
    if (GB_UNLIKELY(state.identity.hasOutsider(address))) endStaleAt(state, record);
    state.identity.insertOwned(address, record);
}

void presentHandle(Call& call, Record& record) {
    if (GB_UNLIKELY(call.state->onTracked != nullptr) && !record.announced &&
        (record.handle->cls->flags & kTracked) != 0) {
        record.announced = true;
        call.state->onTracked(call, record);
    }
    const unsigned form = record.handle->cls->flags & (kIdForm | kLightForm);
    if (GB_LIKELY(form == 0)) return;
    if (!record.exposed) {
        // An address names one object, so a first member that shares it with its owner stays a full userdata.
        if (form == kLightForm && findLight(*call.state, record.handle->object) != nullptr) return;
        const RecordId id = idOf(record);
        call.protect([&] { reserveAnchor(*call.state, call.L, record); });
        if (call.state->find(id) == nullptr) call.fail("a finalizer destroyed the result");
        record.exposed = true;
        updateAnchor(*call.state, record);
    }
    lua_pop(call.L, 1);
    if (form == kLightForm) return call.pushLightPointer(record.handle->object);
    pushId(call.L, record);
}

GB_COLD void abandonCreated(Call& call) noexcept {
    Record& record = *std::exchange(call.created, nullptr);
    if (record.handle != nullptr) destroyRecord(*call.state, record, Death::Destroyed);
}

}  // namespace detail

GB_NOINLINE void* zeroed(void* memory, std::size_t size) { return std::memset(memory, 0, size); }

GB_DIRECT void* Call::allocateObject(const detail::Layout& layout) {
    auto* cls = state->classByKey.find<detail::Class>(layout.key);
    if (GB_LIKELY(cls != nullptr) && GB_LIKELY((flags & (detail::kIntoScratch | detail::kAllocatesWithCare)) == 0)) {
        if ((cls->flags & detail::kPlainValue) != 0) return detail::allocatePlainValue(*this, *cls, layout);
        if ((cls->flags & detail::kPlainObject) != 0) return detail::allocatePlainObject(*this, *cls, layout);
    }
    return detail::allocateAnyObject(*this, cls, layout);
}

GB_DIRECT int Call::adopt() {
    if (created != nullptr) {
        detail::Record& record = *std::exchange(created, nullptr);
        if (GB_UNLIKELY(record.handle == nullptr)) fail("the object was destroyed while it was being made");
        record.destroy() = lastLayout->destruct;
        if ((record.handle->cls->flags & (detail::kNeedsRecord | detail::kHasAliases | detail::kHasWeight)) != 0) {
            detail::adoptSpecial(*this, record);
        }
    } else if (GB_UNLIKELY(flags & detail::kInScratch)) {
        flags &= ~detail::kInScratch;
        lastScratch->destruct = lastLayout->destruct;
        if ((flags & detail::kIntoScratch) != 0) return 0;
        detail::pushAsTable(*this, detail::classFor(*this, lastLayout->key), lastScratch->object);
    }
    return 1;
}

}  // namespace genbindings
