typedef int refute_host;
