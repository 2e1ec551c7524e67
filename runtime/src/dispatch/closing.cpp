#include "closing.h"

#include "../core/classes.h"
#include "../core/errors.h"
#include "../core/handles.h"
#include "../lifetime/census.h"
#include "../lifetime/identity.h"
#include "../lifetime/objects.h"
#include "../lifetime/records.h"
#include "scope.h"

namespace genbindings::detail {

GB_COLD int destroyObject(lua_State* L) {
    guarded(L, [](Call& call) {
        Handle* handle = findHandle(call, 1);
        if (handle == nullptr || !handle->alive()) call.mismatch(1, "a live object to destroy");
        Record& record = recordAt(call, *handle, 1);
        const char* problem = record.owns() ? whoNeeds(*call.state, record) : "it is borrowed from C++";
        if (problem != nullptr) refuseCall({refusalAbout(record, "destroy", problem)});
        if (record.subclassed && sharedElsewhere(record)) refuseCall({"cannot destroy an object that C++ shares"});
        if (record.watched) return destroyWhenUnwatched(*call.state, record);
        releaseRecord(*call.state, record, Death::Destroyed);
    });
    return 0;
}

int closeObject(lua_State* L) {
    const Handle* handle = toHandle(L, 1);
    if (handle == nullptr || !handle->alive()) return 0;
    const Record* record = handle->cls->state->recordOf(handle);
    return record == nullptr || record->owns() ? destroyObject(L) : 0;
}

}  // namespace genbindings::detail
