import random

from fuzbai_app.runtime.wording import shortened_among


def test_shortened_names_fit_and_differ_wherever_the_names_do():
    rng, stem = random.Random(1), "The [Robotics] Club* of the Faculty of Engineering"
    for _ in range(100):
        place, most = rng.randrange(len(stem) + 1), rng.randrange(12, 30)
        names = [stem[:place] + mark + stem[place:] for mark in ("1", "2", "12")]
        short = [shortened_among(name, names, most) for name in names]
        assert len(set(short)) == 3
        assert max(map(len, short)) <= most
