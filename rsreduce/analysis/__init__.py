"""From a store's records to `Results`, which is all that reports and `verify` read.

    outcomes     the records of one data set and algorithm, as arrays of settings × repeats × folds
    selection    which setting of a sweep counts in each fold
    evidence     what a metric is given: predictions, subsets or timings
    observations the evidence under each selection
    metrics      the registry: one function for each metric, with the formulas of `class_counts` and `stability`
    estimates    a metric's mean and deviation, and how to look one up
    details      what reports show besides the estimates, such as the reducts
    results      all of these for a run, and as DataFrames (`frames`, `sweeps`)

`statistics` has the tests between algorithms, and `acceleration` pairs each plain one with its accelerated form.

A *setting* is an algorithm with one value for each parameter, and a *method* is an algorithm over its sweep.
"""
