from clock import is_open, is_weekend, to_minutes, to_time
from prices import capped, discounted, late_fee, ride_price
from reports import average, empty_stations, longest, takings, tally
from riders import initials, masked, may_ride, tidy_email


def test_prices():
    assert [ride_price(0), ride_price(10)] == [2, 32]
    assert [discounted(80, 25), discounted(10, 0)] == [60, 10]
    assert [capped(40), capped(120)] == [40, 90]
    assert [late_fee(10), late_fee(45)] == [0, 30]


def test_clock():
    assert [to_minutes("00:20"), to_minutes("08:15")] == [20, 495]
    assert [to_time(485), to_time(1390)] == ["08:05", "23:10"]
    assert [is_open(5), is_open(6), is_open(22), is_open(23)] == [False, True, True, False]
    assert [is_weekend("Sat"), is_weekend("Sun"), is_weekend("Mon")] == [True, True, False]


def test_riders():
    assert [initials("red river"), initials("Old Mill Lane")] == ["RR", "OML"]
    assert [masked("12345678"), masked("904417")] == ["****5678", "**4417"]
    assert [may_ride(16, True), may_ride(15, True), may_ride(30, False)] == [True, False, False]
    assert [tidy_email(" A@b.c "), tidy_email("x@Y.z")] == ["a@b.c", "x@y.z"]


def test_reports():
    assert [average([1, 2]), average([6]), average([])] == [1.5, 6, 0]
    assert [longest([5, 9, 7], 2), longest([4, 8], 1)] == [[9, 7], [8]]
    assert [tally(["a", "b", "a"]), tally([])] == [{"a": 2, "b": 1}, {}]
    assert [empty_stations({"a": 0, "b": 3}), empty_stations({"c": 1})] == [["a"], []]
    assert [takings([4, 5, 6]), takings([])] == [15, 0]
