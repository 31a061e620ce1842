"""How each built-in function is called, and what it gives."""

FUNCTION_HELP = {
    "min": ("min(a, b)", "The lowest of several values, or of one list."),
    "max": ("max(a, b)", "The highest of several values, or of one list."),
    "sum": ("sum(list)", "The total of a list. The sum of nothing is zero."),
    "count": ("count(list)", "How many items a list has."),
    "any": ("any(list)", "Whether at least one item is `yes`."),
    "all": ("all(list)", "Whether every item is `yes`."),
    "sorted": ("sorted(list)", "The list, from lowest to highest."),
    "highest": ("highest(n, list)", "The `n` highest items."),
    "lowest": ("lowest(n, list)", "The `n` lowest items."),
    "abs": ("abs(x)", "The value without its sign."),
    "floor": ("floor(x)", "Rounded down."),
    "ceil": ("ceil(x)", "Rounded up."),
    "round": ("round(x)", "Rounded to the nearest whole number; a half goes up."),
    "clamp": ("clamp(x, low, high)", "`x`, but no lower than `low` and no higher than `high`."),
    "months_between": ("months_between(a, b)", "Calendar months from one date to another."),
    "dice": ("dice(count, sides)", "Each die's face, as a list, highest first."),
    "pick": ("pick(list)", "One item at random."),
    "draw": ("draw(n, list)", "`n` items at random, without putting any back."),
    "chance": ("chance(query)", "The exact chance that the query comes out `yes`."),
    "mean": ("mean(query)", "The exact average of the query."),
}
