//! The calling convention.

isel_macros::patterns! { conventions:
    convention c, preserve_mostcc, preserve_allcc {
        by_position;
        caller_copies;
        widened_vectors;
        unnamed_in_buffer;
        slot 4;
        va_list [stack];
    }
}
