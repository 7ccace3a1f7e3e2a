define { i8, { i8, i64 }, [8 x i64], <4 x i8> } @results() {
  ret { i8, { i8, i64 }, [8 x i64], <4 x i8> }
    { i8 1, { i8, i64 } { i8 2, i64 3 }, [8 x i64] zeroinitializer, <4 x i8> <i8 10, i8 20, i8 40, i8 80> }
}
