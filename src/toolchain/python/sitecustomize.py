"""Makes `multiprocessing` fork by default, and keep its shared memory in the run's own folder.

Since Python 3.14 it would start a server, which needs a socket that the sandbox refuses.
"""

import multiprocessing.context
import multiprocessing.heap

vars(multiprocessing.context._default_context).update(_default_context=multiprocessing.get_context("fork"))
vars(multiprocessing.heap)["Arena"]._dir_candidates = []
