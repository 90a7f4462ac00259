"""What `serve` needs of the pipeline: forms, samples of uploads, and the running of jobs."""
