// The whole runtime, as one unit. Each folder uses only those above it.

// The system's headers may define such macros themselves, so they come first.
#define GENBINDINGS_NEEDS_SYSTEM
#include "genbindings/platform.h"

#include "genbindings/hide_macros.h"

// NOLINTBEGIN(bugprone-suspicious-include)
#include "core/classes.cpp"
#include "core/errors.cpp"
#include "core/handles.cpp"
#include "core/link.cpp"
#include "core/pointer_map.cpp"
#include "core/protect.cpp"
#include "core/stack.cpp"
#include "core/state.cpp"
#include "core/unwinding.cpp"

#include "convert/bounds.cpp"
#include "convert/buffers.cpp"
#include "convert/lists.cpp"
#include "convert/nulls.cpp"
#include "convert/ranges.cpp"
#include "convert/tables.cpp"
#include "convert/values.cpp"
#include "convert/write_back.cpp"

#include "lifetime/adoption.cpp"
#include "lifetime/boxes.cpp"
#include "lifetime/captures.cpp"
#include "lifetime/collector.cpp"
#include "lifetime/components.cpp"
#include "lifetime/creation.cpp"
#include "lifetime/disturbances.cpp"
#include "lifetime/edges.cpp"
#include "lifetime/effects.cpp"
#include "lifetime/identity.cpp"
#include "lifetime/keep.cpp"
#include "lifetime/keys.cpp"
#include "lifetime/listeners.cpp"
#include "lifetime/loans.cpp"
#include "lifetime/objects.cpp"
#include "lifetime/ownership.cpp"
#include "lifetime/pacing.cpp"
#include "lifetime/places.cpp"
#include "lifetime/records.cpp"
#include "lifetime/relocation.cpp"
#include "lifetime/removals.cpp"
#include "lifetime/reports.cpp"
#include "lifetime/setters.cpp"
#include "lifetime/view_keeping.cpp"

#include "dispatch/await.cpp"
#include "dispatch/closing.cpp"
#include "dispatch/dispatch.cpp"
#include "dispatch/members.cpp"
#include "dispatch/metatables.cpp"
#include "dispatch/open_state.cpp"
#include "dispatch/scope.cpp"
#include "dispatch/views.cpp"

#include "callback/c_callback.cpp"
#include "callback/callback.cpp"
#include "callback/pump.cpp"
#include "callback/subclass.cpp"

#include "library/library.cpp"
#include "library/module.cpp"
#include "library/table_functions.cpp"
// NOLINTEND(bugprone-suspicious-include)

#include "genbindings/restore_macros.h"
