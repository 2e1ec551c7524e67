// Annotations for headers. They expand to nothing unless the generator is reading.
// Each has a twin in the ini, which wins. See docs/rules.md.
#pragma once

#ifdef GENBINDINGS_PARSING
#define GB_ANNOTATE(text) __attribute__((annotate("gb:" text)))
#else
#define GB_ANNOTATE(text)
#endif

// On any declaration. For a class or enum, write it after the keyword: `class GB_EXPORT Player`.
#define GB_EXPORT GB_ANNOTATE("export")
#define GB_SKIP GB_ANNOTATE("skip")
#define GB_NAME(name) GB_ANNOTATE("name=" name)

// On a parameter, or on a function or field for its result or value.
#define GB_OUT GB_ANNOTATE("out")
#define GB_INOUT GB_ANNOTATE("inout")
#define GB_ARRAY(length) GB_ANNOTATE("arrays=" #length)
#define GB_BYTES(length) GB_ANNOTATE("bytes=" #length)
#define GB_LIGHT GB_ANNOTATE("light_pointers")
#define GB_CALLBACK(userData) GB_ANNOTATE("c_callbacks=" #userData)
#define GB_TAKES_OWNERSHIP GB_ANNOTATE("takes_ownership")
#define GB_GIVES_OWNERSHIP GB_ANNOTATE("gives_ownership")
#define GB_FREED_BY(function) GB_ANNOTATE("gives_ownership=" #function)
#define GB_DESTROYS GB_ANNOTATE("destroys")
#define GB_VIEW GB_ANNOTATE("views")
#define GB_KEEP GB_ANNOTATE("keep")
#define GB_NO_KEEP GB_ANNOTATE("no_keep")
#define GB_RELEASES GB_ANNOTATE("releases")
#define GB_NOT_NULL GB_ANNOTATE("not_null")
#define GB_NULLABLE GB_ANNOTATE("nullable")
#define GB_UNBOUNDED GB_ANNOTATE("unbounded")
#define GB_COPIED GB_ANNOTATE("copied_containers")
#define GB_NO_UNWIND GB_ANNOTATE("no_unwind")

// On a member of a union, with its tag as in `GB_UNION_MEMBER(type==Gui)`, or with nothing.
#define GB_UNION_MEMBER(...) GB_ANNOTATE("union_members=" #__VA_ARGS__)

// On a function.
#define GB_PRINTF GB_ANNOTATE("printf_like")
#define GB_STACK_RESULT GB_ANNOTATE("stack_results")
#define GB_AWAIT GB_ANNOTATE("await")
#define GB_OBJECT_SIZE GB_ANNOTATE("object_sizes")
#define GB_COMPONENT_FUNCTION GB_ANNOTATE("component_functions")
#define GB_PROPERTY GB_ANNOTATE("properties")
#define GB_COMMAND(name) GB_ANNOTATE("commands=" name)
#define GB_RETAIN GB_ANNOTATE("retain")
#define GB_RELEASE GB_ANNOTATE("release")
#define GB_REF_COUNT GB_ANNOTATE("count")

// On a class.
#define GB_ABSTRACT GB_ANNOTATE("abstract_classes")
#define GB_SUBCLASSABLE GB_ANNOTATE("classes_need_extend")
#define GB_EXTENSIBLE GB_ANNOTATE("extensible_classes")
#define GB_TABLE_CLASS GB_ANNOTATE("table_classes")
#define GB_HANDLE_CLASS GB_ANNOTATE("handle_classes")
#define GB_LIGHT_CLASS GB_ANNOTATE("light_classes")
#define GB_HEAP_CLASS GB_ANNOTATE("heap_classes")
#define GB_TRACKED_CLASS GB_ANNOTATE("tracked_classes")
#define GB_COMPONENT GB_ANNOTATE("component_classes")
#define GB_STARTS_RETAINED GB_ANNOTATE("starts_retained")
#define GB_CONVERTER(stubType) GB_ANNOTATE("converters=" stubType)

// On an enum.
#define GB_OPEN_ENUM GB_ANNOTATE("open_enums")

// On a template.
#define GB_INSTANCE(name, ...) GB_ANNOTATE("instance=" name "=" #__VA_ARGS__)
#define GB_SMART_POINTER GB_ANNOTATE("smart_pointers")
#define GB_RESULT GB_ANNOTATE("result_templates")
#define GB_SEQUENCE GB_ANNOTATE("sequence_templates")
#define GB_MAP GB_ANNOTATE("map_templates")
