"""Where the model runs: the runner contract, its in-process and Celery forms, and the result cache."""
