/* The arithmetic of base/number.h, against whole-number arithmetic, which has no rounding error. */
#include "base/number.h"
#include "tests/unit/support/suite.h"

START_TEST(every_percentage_of_a_whole_number_rounds_as_on_paper) {
    for (int64_t base = 0; base <= 1000; base++) {
        for (int64_t percent = 0; percent <= 300; percent++) {
            const int64_t exact = base * percent;
            const double value = (double)base * ((double)percent / 100);
            require((int64_t)number_floor(value) == exact / 100 &&
                        (int64_t)number_ceil(value) == (exact + 99) / 100 &&
                        (int64_t)number_round(value) == (exact + 50) / 100 &&
                        (int64_t)number_round(-value) == -((exact + 50) / 100) &&
                        (int64_t)number_round_half_down(value) == (exact + 49) / 100 &&
                        number_compare(value, (double)exact / 100) == 0,
                    "%" PRId64 "%% of %" PRId64, percent, base);
        }
    }
}
END_TEST

START_TEST(every_thousandth_rounds_to_hundredths_as_on_paper) {
    for (int64_t thousandths = 0; thousandths <= 200000; thousandths++) {
        const int64_t hundredths = (thousandths + 5) / 10;
        const double value = (double)thousandths / 1000;
        require(number_round_to(value, 2) == (double)hundredths / 100, "%.3f", value);
        require(number_seconds_to_ms(value) == thousandths, "%.3f seconds", value);
    }
}
END_TEST

START_TEST(counts_and_durations_stay_within_their_range) {
    ck_assert_int_eq(number_to_count(-1), 0);
    ck_assert_int_eq(number_to_count(9007199254740990.0), 9007199254740990);
    ck_assert_int_eq(number_to_count(1e300), WHOLE_MAX);
    ck_assert_int_eq(number_seconds_to_ms(-1), 0);
    ck_assert_int_eq(number_seconds_to_ms(0.0004), 0);
    ck_assert_int_eq(number_seconds_to_ms(0.0005), 1);
    ck_assert_int_eq(number_seconds_to_ms(1e308), DURATION_MAX_MS);
}
END_TEST

START_TEST(rounding_leaves_a_huge_number_as_it_is) {
    ck_assert(number_round_to(1e308, 9) == 1e308);
    ck_assert(number_round(0x1p52 + 1) == 0x1p52 + 1);
}
END_TEST

Suite *numbers_suite(void) {
    return suite_of("numbers",
                    TESTS(every_percentage_of_a_whole_number_rounds_as_on_paper,
                          every_thousandth_rounds_to_hundredths_as_on_paper,
                          counts_and_durations_stay_within_their_range,
                          rounding_leaves_a_huge_number_as_it_is),
                    NULL);
}
