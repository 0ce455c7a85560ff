import pytest

from fuzbai_app import FuzbaiError, Simulator, Team, load_agent, load_table
from fuzbai_app.network.wire.commands import read_commands
from fuzbai_app.network.wire.state import camera_state
from fuzbai_app.play.seats.roster import make_agent


def scores_within(seconds, agent, ticks, table):
    with Simulator(table=table) as sim:
        attack = sim.table.own_rods[3]
        for index in (6, 7):
            sim.place_rod(index, 0.5, 1.57)
        sim.place_ball(attack.x, sim.table.middle + 0.02)
        agent.reset()
        while sim.time < seconds and sim.state().ball_position[0] < sim.table.length:
            commands = agent.process_data(camera_state(sim.observe(Team.RED), (0, 0)))
            sim.command(Team.RED, read_commands({"commands": commands}))
            sim.step(ticks / 100)
        return sim.time < seconds


@pytest.mark.parametrize(
    ("name", "ticks", "table"), [("champion", 2, "fuzbai"), ("pro", 1, "compact"), ("club", 4, "fuzbai")]
)
def test_it_scores_into_an_open_goal_through_the_labs_dictionaries(name, ticks, table):
    assert scores_within(8, load_agent(name, table=table, period=ticks / 100), ticks, load_table(table))


def test_called_each_tick_it_gives_the_seated_agents_commands():
    agent, seated, latest = load_agent("champion", seed=3, period=0.01), make_agent("champion"), {}
    seated.begin(3)
    with Simulator() as sim:
        sim.place_ball(0.5, 0.3, 0.05, 0.1)
        for _ in range(30):
            seen = sim.observe(Team.RED)
            latest |= {command.drive: command for command in seated.act(seen)}
            given = read_commands({"commands": agent.process_data(camera_state(seen, (0, 0)))})
            assert [one.angle for one in given] == pytest.approx([one.angle for one in latest.values()])
            sim.command(Team.RED, given)
            sim.step()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"name": "nobody"}, "Unknown agent"),
        ({"name": "a.py"}, "PlayerAgent"),
        ({"name": "pro", "period": 20}, "period"),
    ],
)
def test_a_mistake_is_named(arguments, cause):
    with pytest.raises(FuzbaiError, match=cause):
        load_agent(**arguments)
