#include "genbindings/boxes.h"

#include "../core/errors.h"
#include "../core/handles.h"
#include "census.h"
#include "genbindings/ownership.h"
#include "objects.h"
#include "ownership.h"
#include "records.h"

namespace genbindings::detail {
namespace {

Record& recordOfArgument(Call& call, int index) {
    Handle* handle = findHandle(call, index);
    if (handle == nullptr) call.mismatch(index, "an object");
    return recordAt(call, *handle, index);
}

}  // namespace

bool isOwned(const Record& record) { return record.owns(); }

Box* boxAt(Call& call, int index) { return boxOf(recordOfArgument(call, index)); }

Counter counterAt(Call& call, int index) {
    const Record& record = recordOfArgument(call, index);
    const Class& cls = *record.handle->cls;
    if (cls.counted == nullptr) return {nullptr, nullptr};
    if (!record.owns() && isMember(record)) refuseBorrowed(call, index);
    return {&countingOf(cls), cls.counted->locate(record.handle->object)};
}

bool isExactly(Call& call, int index, TypeKey key) {
    Class& cls = *findHandle(call, index)->cls;
    return cls.ancestor(key) == &cls.self;
}

void requireNew(Call& call, int index, TypeKey key, bool deletesDerived) {
    const Record& record = recordOfArgument(call, index);
    if (!record.owns()) refuseBorrowed(call, index);
    if (record.ownership == Ownership::Inline) refuseInline(call, index, *record.handle);
    if (record.ownership != Ownership::Heap || record.foreign) refuseOtherPointer(call, index);
    if (!deletesDerived) requireExactClass(call, index, *record.handle, key);
}

void putInBox(Call& call, int index, std::shared_ptr<Box>&& box) {
    Record& record = recordOfArgument(call, index);
    try {
        holdShare(record, std::make_unique<std::shared_ptr<void>>(std::move(box)), true);
    } catch (const std::bad_alloc&) {  // the box is about to free the object
        forgetRecord(*call.state, record);
        throw;
    }
}

void noteCopy(Call& call, int index) { updateAnchor(*call.state, recordOfArgument(call, index)); }

bool mayEmptyBox(Call& call, int index) {
    const Record& record = recordOfArgument(call, index);
    const char* problem = record.watched ? kInUseProblem : whoNeeds(*call.state, record);
    if (sharedElsewhere(record)) problem = "its ownership is shared";
    if (problem != nullptr) call.refuse(index, refusalAbout(record, "move", problem));
    if ((call.flags & kRehearsing) == 0) return true;
    refuseSecondMove(call, index, record);
    return false;
}

void dropEmptyBox(Call& call, int index) {
    Record& record = recordOfArgument(call, index);
    record.destroy()(std::exchange(record.details->owned, nullptr));
    record.ownership = Ownership::Heap;
    handToCpp(*call.state, record);
}

GB_COLD void refuseOtherPointer(Call& call, int index) {
    const Record& record = recordOfArgument(call, index);
    call.refuse(index, join({"this smart pointer cannot take the ", record.handle->cls->name,
                             record.owns() ? ": it did not come from one of that type" : ": it is borrowed from C++"}));
}

}  // namespace genbindings::detail
