"""Plans a whole module: what is selected, and then whatever that mentions."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import replace

from genbindings.bind.classes import Detail, PlannedClass, inherits_members_of, plan_class, visible_ancestors
from genbindings.bind.facts import enum_facts, record_facts
from genbindings.bind.planner import Planner, skipped
from genbindings.bind.smart_pointers import smart_pointer_facts
from genbindings.bind.tables import Tables, as_seen
from genbindings.bind.usability import Usability
from genbindings.errors import Diagnostic, InputError
from genbindings.model import api
from genbindings.model.bodies import Bodies
from genbindings.model.crossing import ASKED_FOR, Needs, Unbindable
from genbindings.model.declarations import Access, Declarations, Function, Record
from genbindings.model.naming import qualified_name, symbol_of
from genbindings.model.plan import ClassTrait, Home, Listed, Plan
from genbindings.model.questions import Question
from genbindings.model.settings import Omission, Settings
from genbindings.model.type_queries import referent_of
from genbindings.model.types import RecordType
from genbindings.select.annotations import check_annotations
from genbindings.select.claims import Concessions
from genbindings.select.rules import names_of
from genbindings.select.smart_pointers import with_smart_pointers


def plan_module(settings: Settings, declarations: Declarations, bodies: Bodies, failed: Mapping[Question, str]) -> Plan:
    """`failed` has the compiler's complaint about each question of an earlier plan that it has denied."""
    conceded: Concessions = frozenset()
    declarations = with_smart_pointers(settings, declarations)
    while True:  # names clash only among what binds, which a plan has to show
        context = Planner(settings, declarations, bodies, failed, conceded)
        planner = _ModulePlanner(context)
        planner.bind()
        if conceded == (conceded := context.claims.concessions()):
            return planner.plan()


class _ModulePlanner:
    def __init__(self, context: Planner) -> None:
        self.context = context
        self.tables = Tables(context)
        self.details: dict[str, Detail] = {}
        self.pending: deque[str] = deque()
        self.classes: dict[str, PlannedClass] = {}
        self.mentioned_records: dict[str, None] = {}
        self.mentioned_enums: set[str] = set()
        self.operators = self._free_operators()

    def bind(self) -> None:
        context = self.context
        check_annotations(context.declarations)
        for record in context.records.values():
            if record.like:
                context.rules.selects(context.settings.smart_pointers, *names_of(record))
            if context.selection.selects(record):
                self._want(record, Detail.BOUND)
        self.tables.add_functions()
        self.tables.add_variables()
        self._plan_pending()
        for key in [key for key, detail in self.details.items() if detail is Detail.BOUND]:
            self.tables.add_commands(context.records[key], self.classes[key].overloads)
        self._plan_pending()
        self.tables.add_enums({key for key, detail in self.details.items() if detail is Detail.BOUND})
        self.tables.add_macros()
        self._plan_pending()

    def plan(self) -> Plan:
        context = self.context
        enums = [context.declarations.enums[key] for key in sorted(self.mentioned_enums)]
        for enum in enums:
            self.tables.mention_enum(enum)
        if problems := [*context.claims.problems(), *context.rules.misspelt()]:
            raise InputError(*problems)
        records = map(context.records.__getitem__, self.mentioned_records)
        return Plan(
            classes=tuple(
                plan for key in sorted(self.classes) if self._is_described(key) for plan in self.classes[key].plans
            ),
            tables=self.tables.plans(),
            facts=(*enum_facts(context, enums), *record_facts(context, records), *smart_pointer_facts(context)),
            includes=context.declarations.includes,
            api=self._api(),
            entries=self._entries(),
            warnings=(*context.warnings, *self._lossy_tables(), *context.rules.unmatched()),
            questions=tuple(context.questions),
        )

    def _lossy_tables(self) -> Iterator[Diagnostic]:
        for record in (self.context.records[key] for key in sorted(self.classes)):
            hidden = [one for one in record.variables if one.is_field and one.access is not Access.PUBLIC]
            if hidden and self.context.selection.form(record) is api.Form.TABLE:
                message = f"{record.key} loses its member '{hidden[0].name}' in a table, which has only public fields"
                yield Diagnostic(str(hidden[0].location), message, "take it off table_classes, or give it a converter")

    def _free_operators(self) -> dict[str, list[tuple[Function, bool]]]:
        context = self.context
        found: dict[str, list[tuple[Function, bool]]] = {}
        for function in context.declarations.functions:
            if symbol_of(function) and not function.deleted and not context.rules.renamed(function):
                types = [referent_of(one.type) for one in function.parameters]
                keys = dict.fromkeys(one.key for one in types if isinstance(one, RecordType))
                records = [context.records[key] for key in keys if context.selection.can_bind(context.records[key])]
                records.sort(key=lambda record: not context.selection.selects(record))
                for index, record in enumerate(records):
                    found.setdefault(record.key, []).append((function, index == 0))
        return found

    def _want(self, record: Record, detail: Detail) -> None:
        if self.details.get(record.key, -1) >= detail:
            return
        self.details[record.key] = detail
        self.pending.append(record.key)
        self.mentioned_records[record.key] = None
        for ancestor in visible_ancestors(self.context, record):
            inherits = detail >= Detail.MEMBERS and inherits_members_of(self.context, record, ancestor.record)
            self._want(ancestor.record, Detail.MEMBERS if inherits else Detail.OUTLINE)

    def _mention(self, needs: Needs) -> None:
        selection = self.context.selection
        self.mentioned_enums |= needs.enums
        for key in sorted(needs.records):
            record = self.context.records[key]
            usable = selection.can_bind(record) and not selection.skips(record)
            if selection.converter_of(record):
                self.mentioned_records[key] = None
            elif usable and record.template and record.access is Access.PUBLIC:
                self._want(record, Detail.BOUND)
            elif selection.can_bind(record) and (
                selection.form(record) is api.Form.TABLE or self._is_part_of_bound(record)
            ):
                self._want(record, Detail.MEMBERS)
            else:
                self._want(record, Detail.OUTLINE)

    def _is_part_of_bound(self, record: Record) -> bool:
        """An unnamed struct that is a field's type, or a class nested in a template instance."""
        parent = self.context.records.get(record.parent)
        nested = parent is not None and record.access is Access.PUBLIC and (not record.name or "<" in parent.key)
        return (nested or not record.name) and not self.context.selection.skips(record)

    def _plan_pending(self) -> None:
        for table in list(self.tables.tables.values()):
            self._mention(table.members.needs)
        planned: dict[str, Detail] = {}
        while self.pending:
            key = self.pending.popleft()
            if planned.get(key) is not self.details[key]:
                planned[key] = self.details[key]
                self.classes[key] = plan_class(
                    self.context, self.context.records[key], planned[key], self.operators.get(key, ())
                )
                self._mention(self.classes[key].needs)

    def _is_described(self, key: str) -> bool:
        """An opaque class with nothing to say needs no description."""
        plan = self.classes[key].plans[0]
        if self.details[key] >= Detail.MEMBERS:
            return True
        hints = ClassTrait.UNSELECTED | ClassTrait.AGGREGATE | ClassTrait.HOLDS_ADDRESSES | ClassTrait.ENDS_FIRST
        flagged = plan.traits & ~hints
        identified = plan.record.has_rtti or plan.has_class_test
        special = plan.bases or plan.counting or identified or flagged or plan.home is not Home.USERDATA
        return plan.record.complete and bool(special)

    def _api(self) -> api.Api:
        classes = {planned.api.paths[0]: planned.api for planned in self.classes.values() if planned.api.paths}
        namespaces: dict[tuple[str, ...], api.Namespace] = {(): api.Namespace(())}
        for path, table in sorted(self.tables.tables.items()):
            fields = (*table.members.static_fields, *as_seen(table.constants))
            if path in classes:
                classes[path] = replace(classes[path], static_fields=classes[path].static_fields + fields)
            elif not table.enum_type and (fields or table.members.overloads):
                namespaces[path] = api.Namespace(path, table.members.api_functions(), fields)
        unnamed = [planned.api for planned in self.classes.values() if not planned.api.paths]
        settings = self.context.settings
        return api.Api(
            settings.prefix,
            settings.target_namespace,
            tuple(namespaces.values()),
            tuple(sorted([*classes.values(), *unnamed], key=lambda one: one.type_name)),
            tuple(sorted(self.tables.enums.values(), key=lambda one: one.type_name)),
        )

    def _entries(self) -> tuple[Listed, ...]:
        context = self.context
        entries = [entry for key in sorted(self.classes) for entry in self.classes[key].entries]
        entries += [entry for _, table in sorted(self.tables.tables.items()) for entry in table.members.entries]
        entries += self.tables.entries
        for record in context.records.values():
            listed = record.counts and record.complete and record.name and record.access is Access.PUBLIC
            if listed and not record.template and self.details.get(record.key) is not Detail.BOUND:
                entries.append(skipped(record, self._why_unbound(record)))
        instantiated = {context.records[key].template for key in self.details}
        for template in context.declarations.class_templates:
            if context.selection.picks(context.settings.classes, template):
                fix = f"templates = LUA_NAME={qualified_name(template)}<ARGUMENTS>"
                blocker = "a template" * (qualified_name(template) not in instantiated)
                entries.append(
                    skipped(template, Unbindable("it is a template; its instances are bound", blocker, fix=fix))
                )
        opaque = [key for key, detail in self.details.items() if detail is Detail.OUTLINE]
        return tuple(map(Usability(context, opaque, entries).judged, entries))

    def _why_unbound(self, record: Record) -> Unbindable:
        selection = self.context.selection
        if selection.skips(record):
            return ASKED_FOR
        if selection.converter_of(record):
            return Unbindable("it has a converter of its own")
        if not record.spelling:
            return Unbindable("it cannot be named outside its class")
        if record.keyword != "class" and Omission.STRUCTS in self.context.settings.leave_out:
            return Unbindable("leave_out lists structs")
        if namesake := selection.namesake(record):
            return Unbindable(f"{namesake.key} has its name, and flat_names is set")
        return selection.why_unselected(record, "classes")
