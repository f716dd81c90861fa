// What the Python host calls, through `ctypes`.

// CPython's own, which its executable exports.
int PyGILState_Ensure(void);
void PyGILState_Release(int);
void *PyObject_CallObject(void *function, void *arguments);

static void *before_serving_hook, *before_run_hook;

// Returns 0 if it raised an exception.
static int call_python(void *function) {
    int lock = PyGILState_Ensure();
    void *result = PyObject_CallObject(function, NULL);
    PyGILState_Release(lock);
    return result != NULL;
}

static void before_serving(void) {
    if (!call_python(before_serving_hook)) ask_for_restart("its set-up ends where Python cannot be called");
}

static void before_run(void) {
    if (before_run_hook && !call_python(before_run_hook)) give_up("its random numbers cannot be seeded anew");
}

// Returns at the start of each run.
void refute_serve_snapshots(uint64_t start_micros) {
    allocate_host(start_micros);
    serve_snapshots();
}

// Returns at once. The first hook is called where the set-up ends, and the second, if any, in each run.
void refute_observe_set_up(uint64_t start_micros, int serving, void *first_hook, void *second_hook) {
    before_serving_hook = first_hook;
    before_run_hook = second_hook;
    allocate_host(start_micros);
    observe_set_up((enum serving)serving);
}
