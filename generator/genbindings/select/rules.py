"""Matches the ini's patterns and rules, and their twins among the annotations."""

import re
from collections.abc import Iterable, Iterator, Sequence

from genbindings.errors import Diagnostic
from genbindings.model.declarations import (
    Annotation,
    Declaration,
    Declarations,
    Enumeration,
    Enumerator,
    Function,
    Parameter,
    Record,
)
from genbindings.model.effects import RESULT, SELF, Evidence, Source
from genbindings.model.meanings import About, Meaning, Said, Saying, Takes
from genbindings.model.settings import Assignment, ClassList, ClassTest, Pattern, RefCount, Rule, Settings
from genbindings.model.types import RecordType
from genbindings.select.renaming import Renaming

_BY_KEY = {meaning.value: meaning for meaning in Meaning}
_MOST_SKIP_WARNINGS = 5
_NOTHING = re.compile("(?!)")


def annotation(declared: Iterable[Annotation], name: str) -> str | None:
    return next((found.argument for found in declared if found.name == name), None)


def as_item(name: str) -> str:
    """White space would end an item of the ini, so `operator bool` is written `operator_bool`."""
    return name.replace(" ", "_")


def names_of(declaration: Declaration) -> tuple[str, ...]:
    """The plain name, and the name with each further scope in front."""
    scopes = declaration.parent.split("::") if declaration.parent else list(declaration.namespaces)
    names = ["::".join([*scopes[start:], declaration.name]) for start in range(len(scopes), -1, -1)]
    if isinstance(declaration, Record):
        names += [name for name in (declaration.key, declaration.instance_name) if name]
    return tuple(names)


def _written(rule: Rule) -> str:
    item = ":".join(part.text for part in (rule.member, rule.target) if part) or "*"
    return f"{rule.scope.text}::[{item}]"


class RuleBook:
    def __init__(self, settings: Settings, declarations: Declarations) -> None:
        self._settings = settings
        self._records = declarations.records
        self.renaming = Renaming(settings, declarations)
        self._used: set[int] = set()
        self._aliases: dict[str, list[str]] = {}  # of template instances, which have no other name
        for alias in declarations.aliases:
            if isinstance(alias.target, RecordType) and alias.target.template and alias.counts and not alias.parent:
                self._aliases.setdefault(alias.target.key, []).extend(names_of(alias))
        # By a rule's line and argument: what is wrong with it, or None once it has named something.
        self._arguments: dict[tuple[str, str], Diagnostic | None] = {}
        self._scoped: dict[tuple[int, str], list[Rule]] = {}

    def selects(self, patterns: Iterable[Pattern], *names: str) -> bool:
        hits = [id(pattern) for pattern in patterns if pattern.matches(*names)]
        self._used.update(hits)
        return bool(hits)

    def lists(self, key: ClassList, record: Declaration) -> bool:
        patterns = self._settings.class_lists.get(key, ())
        by_ini = bool(patterns) and self.selects(patterns, *names_of(record))
        return by_ini or annotation(record.annotations, key.value) is not None

    def matching(self, rules: Sequence[Rule], member: Declaration, *names: str) -> list[Rule]:
        """The rules that name this member of a class or namespace."""
        found = [
            rule
            for rule in self._in_scope(rules, member)
            if rule.member is None or rule.member.matches(*(names or (member.name,)))
        ]
        self._used.update(id(rule) for rule in found if rule.target is None)
        return found

    def skips(self, declaration: Declaration, *names: str) -> bool:
        if annotation(declaration.annotations, "skip") is not None:
            return True
        return any(rule.member for rule in self.matching(self._settings.skip, declaration, *names))

    def skips_enumerator(self, enum: Enumeration, value: Enumerator) -> bool:
        """By a rule about the enum, or by its whole name in the scope around an unscoped one."""
        rules = []
        for rule in (rule for rule in self._settings.skip if rule.member and rule.member.matches(value.name)):
            is_own = rule.scope.text != "*" and not rule.scope.matches("") and rule.scope.matches(*names_of(enum))
            is_whole = rule.member is not None and rule.member.text.removesuffix("$") == value.name
            if is_own or (is_whole and not enum.scoped and rule in self._in_scope(self._settings.skip, enum)):
                rules.append(rule)
        self._used.update(map(id, rules))
        return bool(rules) or annotation(value.annotations, "skip") is not None

    def skips_class(self, record: Record) -> bool:
        whole = [rule for rule in self._settings.skip if rule.member is None and rule.scope.matches(*names_of(record))]
        self._used.update(map(id, whole))
        return bool(whole) or annotation(record.annotations, "skip") is not None

    def copies_containers(self, declaration: Declaration) -> bool:
        if rules := self.matching(self._settings.copied_containers, declaration):
            return rules[-1].argument != "no"
        return annotation(declaration.annotations, "copied_containers") is not None

    def renamed(self, declaration: Declaration) -> str | None:
        rules = self.matching(self._settings.rename_functions, declaration, as_item(declaration.name))
        return (
            rules[-1].argument
            if rules
            else annotation(declaration.annotations, "name") or self.renaming.of(declaration)
        )

    def renamed_type(self, declaration: Declaration) -> str | None:
        names = names_of(declaration) if self._settings.rename_classes else ()
        entries = [entry for entry in self._settings.rename_classes if entry.name in names]
        self._used.update(map(id, entries))
        return (
            entries[-1].value
            if entries
            else annotation(declaration.annotations, "name") or self.renaming.of(declaration)
        )

    def has(self, meaning: Meaning) -> bool:
        return meaning in self._settings.meanings

    def class_test(self, record: Record) -> ClassTest | None:
        tests = reversed(self._settings.class_of)
        return next((entry for entry in tests if self.selects([entry.scope], *names_of(record))), None)

    def ref_count(self, record: Record) -> RefCount | None:
        for entry in reversed(self._settings.ref_counted):
            if self.selects([entry.scope], *names_of(record)):
                return entry
        marked = {found.name: method.name for method in record.functions for found in method.annotations}
        if "retain" not in marked or "release" not in marked:
            return None
        starts = annotation(record.annotations, "starts_retained") is not None
        scope = Pattern(record.name, _NOTHING, str(record.location))
        return RefCount(scope, marked["retain"], marked["release"], marked.get("count", ""), starts)

    def meanings(self, declaration: Declaration) -> Said:
        """The ini overrules annotations, and those overrule compilers' attributes."""
        said = self._in_header(declaration, Source.ATTRIBUTE)
        for stronger in (self._in_header(declaration, Source.ANNOTATION), self._in_ini(declaration)):
            for index, meanings in stronger.items():
                overruled = {meaning.group for meaning in meanings}
                said[index] = {
                    **{key: value for key, value in said[index].items() if key.group not in overruled},
                    **meanings,
                }
                if Meaning.NULLABLE in meanings:  # it is the exception, also to a broad `not_null`
                    said[index] = {key: value for key, value in said[index].items() if key is not Meaning.NOT_NULL}
        return said

    def _in_header(self, declaration: Declaration, source: Source) -> Said:
        said = Said()
        parameters = declaration.parameters if isinstance(declaration, Function) else ()
        holders: list[Declaration | Parameter] = [declaration, *parameters]
        for index, holder in enumerate(holders, RESULT):
            for found in holder.attributes if source is Source.ATTRIBUTE else holder.annotations:
                if meaning := _BY_KEY.get(found.name):
                    location = found.location or declaration.location
                    subject = SELF if index == RESULT and meaning.about in (About.OBJECT, About.PARAMETERS) else index
                    earlier = said[subject].get(meaning) if source is Source.ATTRIBUTE else None  # another holder
                    argument = f"{earlier.argument} {found.argument}" if earlier else found.argument
                    self._say(
                        said,
                        subject,
                        meaning,
                        Saying(Evidence(source, f"{location.file}:{location.line}"), argument),
                        declaration,
                    )
        return said

    def _in_ini(self, declaration: Declaration) -> Said:
        said = Said()
        for meaning, rules in self._settings.meanings.items():
            for rule in self.matching(rules, declaration):
                for index in self._targets(rule, meaning.about, declaration):
                    self._used.add(id(rule))
                    saying = Saying(Evidence(Source.RULE, rule.scope.where), rule.argument)
                    self._say(said, index, meaning, saying, declaration)
        return said

    def _say(self, said: Said, subject: int, meaning: Meaning, saying: Saying, declaration: Declaration) -> None:
        said.add(subject, meaning, saying)
        name, where = saying.argument, saying.evidence.where
        if meaning.takes not in (Takes.LENGTH, Takes.PARAMETER) or not name or name.isdigit():
            return
        is_parameter = isinstance(declaration, Function) and declaration.index_named(name) is not None
        if is_parameter or (subject == RESULT and self._has_member(declaration.parent, name)):
            self._arguments[where, name] = None
        else:
            message = f"'{name}' in {meaning.value} names nothing of {declaration.name}"
            self._arguments.setdefault((where, name), Diagnostic(where, message, meaning.takes.remedy))

    def _has_member(self, key: str, name: str) -> bool:
        if (record := self._records.get(key)) is None:
            return False
        own = any(one.name == name for one in (*record.functions, *record.variables))
        return own or any(self._has_member(base.key, name) for base in record.bases)

    def misspelt(self) -> Iterator[Diagnostic]:
        """The arguments that fit none of the declarations that their rule has matched."""
        return filter(None, self._arguments.values())

    def unmatched(self) -> Iterator[Diagnostic]:
        settings = self._settings
        patterns = [*settings.classes, *settings.functions, *settings.enums, *settings.variables]
        patterns += [*settings.macros, *settings.smart_pointers, *settings.result_templates]
        patterns += [pattern for listed in settings.class_lists.values() for pattern in listed]
        scopes = [entry.scope for entry in settings.ref_counted] + [entry.scope for entry in settings.class_of]
        for pattern in [*patterns, *scopes]:
            # `.*` asks for whatever there is.
            if pattern.warn_unmatched and id(pattern) not in self._used and pattern.text != ".*":
                yield Diagnostic(pattern.where, f"'{pattern.text}' matches nothing", self._suggest(pattern.text))
        rules = [*settings.rename_functions, *settings.properties, *settings.commands, *settings.copied_containers]
        rules += [rule for listed in settings.meanings.values() for rule in listed]
        idle_skips = self._unused(settings.skip)
        if len(idle_skips) > _MOST_SKIP_WARNINGS:  # an old file's leftovers would bury the other warnings
            message = f"{len(idle_skips)} items of skip match nothing: {', '.join(map(_written, idle_skips))}"
            yield Diagnostic(settings.where("skip"), message, "check their spelling, or remove them")
            idle_skips = []
        for rule in (*idle_skips, *self._unused(rules)):
            where = (rule.member or rule.scope).where
            yield Diagnostic(where, f"'{_written(rule)}' matches nothing", self._suggest(rule.scope.text))
        entries: Iterable[Assignment] = settings.rename_classes
        for entry in entries:
            if entry.warn_unmatched and id(entry) not in self._used:
                yield Diagnostic(entry.where, f"'{entry.name}' matches no class", self._suggest(entry.name))

    def _unused(self, rules: Iterable[Rule]) -> list[Rule]:
        return [rule for rule in rules if rule.scope.warn_unmatched and id(rule) not in self._used]

    def _suggest(self, text: str) -> str:
        from difflib import get_close_matches

        names = sorted({record.name for record in self._records.values() if record.counts})
        near = [] if text in names else get_close_matches(text, names, n=1, cutoff=0.75)
        return f"did you mean '{near[0]}'?" if near else "check its spelling, or remove it"

    def _in_scope(self, rules: Sequence[Rule], member: Declaration) -> list[Rule]:
        if not rules:
            return []
        namespaces = member.namespaces
        key = (id(rules), member.parent or "::" + "::".join(namespaces))
        if key not in self._scoped:
            if member.parent in self._records:
                names = (*names_of(self._records[member.parent]), *self._aliases.get(member.parent, ()))
            else:
                names = ("", *("::".join(namespaces[start:]) for start in range(len(namespaces))))
            self._scoped[key] = [rule for rule in rules if rule.scope.text == "*" or rule.scope.matches(*names)]
        return self._scoped[key]

    @staticmethod
    def _targets(rule: Rule, about: About, declaration: Declaration) -> list[int]:
        if not isinstance(declaration, Function):
            return [RESULT] if rule.target is None or rule.target.matches("return") else []
        everything = list(range(len(declaration.parameters)))
        if rule.target is None:
            if about is About.FUNCTION:
                return [RESULT]
            if about is About.ALL:
                return [RESULT, *everything]
            return [SELF] if not everything or (about is About.OBJECT and declaration.parent) else everything
        special = {"return": RESULT, "self": SELF}.get(rule.target.text)
        if special is not None:
            return [special]
        return [i for i in everything if rule.target.matches(declaration.parameters[i].name, f"@{i + 1}")]
