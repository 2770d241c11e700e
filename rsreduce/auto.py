def choose_subset(table):
    from rsreduce.search import Reduct

    return Reduct([0], "")
