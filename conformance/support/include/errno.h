/* zlib includes this, but the parts that are built use nothing of it. */
