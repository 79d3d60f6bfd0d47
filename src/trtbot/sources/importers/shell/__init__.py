"""Works out which trtexec commands a shell script would run, without running any of it."""
