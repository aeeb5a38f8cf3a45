from tools.tuned_numbers import numbers_in, tuned_numbers


def test_each_tuned_number_has_a_name_and_a_reason():
    assert [number for number in tuned_numbers() if not (number.name and number.reason)] == []


def test_there_are_at_most_eighty():
    assert len(list(tuned_numbers())) <= 80


def test_a_number_in_the_middle_of_code_is_found():
    [number] = numbers_in("example", "def near(pixels):\n    return pixels / 2 < 17\n")
    assert (number.value, number.name) == (17, None)
