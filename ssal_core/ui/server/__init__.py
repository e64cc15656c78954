"""Starting the server, and what it does around the pages: guards, sign-in and open projects."""
