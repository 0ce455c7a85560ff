"""What any program needs: errors, files, folders, child processes, pipes, jobs and the paced loop."""
