"""The samples do what they say, under sanitizers, from the output that is checked in."""

import shutil

import harness
import pytest
from sample_programs import FOLDER, ONE_WORKER, play

pytestmark = ONE_WORKER


def test_the_checked_in_output_is_fresh():
    done = harness.run([*harness.GENBINDINGS, "--check"], harness.ROOT)
    assert done.stderr == ""


@pytest.mark.parametrize("sanitizer", ["address", "thread"])
def test_a_pet_is_caught_from_a_worker_thread(sanitizer):
    build = {} if sanitizer == "address" else {"toolchain": harness.Toolchain(sanitizer=sanitizer)}
    assert play("pets", **build).stdout.splitlines() == [
        "next step: catch",
        "caught Cinder, who knows skills 7 and 9",
        "Cinder reached level 2; Tackle now has power 44",
        "total power: 99",
        "the guide is over",
    ]


def test_json_survives_the_round_trip_and_bad_tables_are_refused():
    assert play("pets", harness.ROOT / "tests/samples/scripts/json.lua").stdout == "echoed\n"


def test_the_duel_follows_its_rules_without_a_rebuild(tmp_path):
    lines = play("duel").stdout.splitlines()
    assert any(line.endswith(" misses") for line in lines)
    assert lines[-2].endswith(" has 0 left") and lines[-1] == lines[-2].split()[0] + " wins"

    shutil.copy(FOLDER / "duel/duel.lua", tmp_path)
    (tmp_path / "rules.lua").write_text("return { damage = function(_, _, defender) return defender.health end }")
    assert play("duel", tmp_path / "duel.lua").stdout == "Ada hits for 24; Brom has 0 left\nAda wins\n"


def test_the_arena_runs_on_ids_and_commands():
    lines = play("arena").stdout.splitlines()
    assert [line.partition(",")[0] for line in lines] == [f"Ada beats the {foe}" for foe in ("rat", "wolf", "ogre")]


def test_the_cutscene_waits_and_filters_input():
    lines = play("cutscene").stdout.splitlines()
    assert lines[0] == " 2.5s Guard: Halt! Who goes there?"
    assert lines[1].endswith("s Hero: Only a traveller, 1 metre away.")
    assert lines[2] == "game events: step right, fireball, arrow 1, arrow 2, arrow 3, step left"
    assert lines[3].endswith("s Guard: You may pass.")


def test_the_cannon_brings_down_the_tower():
    # At 45 degrees the range is speed squared over gravity, and the root of 320 is 17.9.
    assert play("box2d").stdout.splitlines() == [
        "range found: 18 m/s",
        "the ball hits crate 4",
        "the tower has fallen",
        "7 bodies are left",
    ]


def test_cmake_builds_a_sample(tmp_path):
    harness.run(["cmake", "-S", harness.ROOT, "-B", tmp_path, "-G", "Ninja"])
    harness.run(["cmake", "--build", tmp_path, "--target", "pets", "--parallel", "2"])
    assert "the guide is over" in harness.run([tmp_path / "samples/pets", FOLDER / "pets/pets.lua"]).stdout
