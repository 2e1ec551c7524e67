import pytest
from genbindings.emit.luals.doxygen import parse_comment


@pytest.mark.parametrize(
    "raw",
    [
        "/// One.\n  /// Two.",
        "//! One.\r\n//! Two.",
        "///< One.\n///< Two.",
        "// One.\n// Two.",
        "/** One.\n * Two. */",
        "/*!\n\tOne.\n\tTwo.\n*/",
        "/**< One.\n    Two. **/",
        "/*********\n * One.\n * Two.\n *********/",
        "//////////\n/// @brief One.\n/// Two.\n/// @{",
        "/** \\brief One. */\n/// Two.",
    ],
)
def test_markers_are_removed(raw):
    (paragraph,) = parse_comment(raw).paragraphs
    assert paragraph == "One.\nTwo."


@pytest.mark.parametrize("mark", "@\\")
def test_commands(mark):
    raw = """/** #brief Finds #p name.
     * #param[in] name What to find,
     *    in any case.
     * #param x, y: Where to start. #param[out] hits - How many.
     *
     * More about it.
     * #note Slow.
     * #returns The node.
     * #deprecated Use #c search().
     */"""
    comment = parse_comment(raw.replace("#", mark))
    assert comment.paragraphs == ["Finds `name`.", "More about it.", "**Note:** Slow."]
    start = "Where to start."
    assert comment.parameters == {"name": "What to find, in any case.", "x": start, "y": start, "hits": "How many."}
    assert (comment.returns, comment.deprecated) == ("The node.", "Use `search()`.")


def test_code_keeps_its_layout_and_its_commands():
    raw = "/// Use:\n/// @code{.cpp}\n///   if (a)\n///     b(); // @note c\n///\n///   d();\n/// @endcode\n/// Done."
    assert parse_comment(raw).paragraphs == ["Use:", "```cpp\nif (a)\n  b(); // @note c\n\nd();\n```", "Done."]


def test_unfinished_code_is_closed():
    assert parse_comment("/// ```\n/// f();").paragraphs == ["```cpp\nf();\n```"]


@pytest.mark.parametrize(
    "text",
    [
        "Ends */ early",
        "Mail a@note.org",
        r"In C:\notes\param",
        "@class Foo",
        "See https://example.org/a",
        "@notes",
        "a \\",
    ],
)
def test_other_text_is_kept(text):
    assert parse_comment(f"/// {text}").paragraphs == [text]


def test_unprintable_characters_are_replaced():
    assert parse_comment("/// a\udcb5\x00b").paragraphs == ["a\ufffd\ufffdb"]
