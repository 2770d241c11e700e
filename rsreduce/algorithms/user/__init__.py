"""Users' code: their algorithms, and whatever a config names or holds that rsreduce did not write.

Code comes in two forms, and each is a `UserCode` (code.py) that can be loaded, sent to a worker, and told from any
other code by its identity:

    "my_method.py:reduce"   NamedCode (named.py)   known by its text (sources.py), which travels with it
    the function itself     GivenCode (given.py)   known by all that it computes with (object_digest.py)

Both also depend on the libraries that they import (libraries.py), which do not travel. parameters.py finds code
among parameters, and algorithm.py makes an `Algorithm` of it, by function.py, recipe.py, measure.py or selector.py.
"""
