//! Here the library's mode `tf` is a pair of doubles, which GCC also calls `if`. IEEE quads are `kf`.

isel_macros::patterns! { library:
    runtime {
        library "__addif3" as "__gcc_qadd";
        library "__subif3" as "__gcc_qsub";
        library "__mulif3" as "__gcc_qmul";
        library "__divif3" as "__gcc_qdiv";
        library "__powiif2" as "__powitf2";
        library "__floatdiif" as "__floatditf";
        library "__floattiif" as "__floattitf";
        library "__floatundiif" as "__floatunditf";
        library "__floatuntiif" as "__floatuntitf";
        library "__fixifdi" as "__fixtfdi";
        library "__fixifti" as "__fixtfti";
        library "__fixunsifdi" as "__fixunstfdi";
        library "__fixunsifti" as "__fixunstfti";

        library "__addtf3" as "__addkf3";
        library "__subtf3" as "__subkf3";
        library "__multf3" as "__mulkf3";
        library "__divtf3" as "__divkf3";
        library "__eqtf2" as "__eqkf2";
        library "__lttf2" as "__ltkf2";
        library "__letf2" as "__lekf2";
        library "__gttf2" as "__gtkf2";
        library "__getf2" as "__gekf2";
        library "__unordtf2" as "__unordkf2";
        library "__powitf2" as "__powikf2";
        library "__extendhftf2" as "__extendhfkf2";
        library "__extendsftf2" as "__extendsfkf2";
        library "__extenddftf2" as "__extenddfkf2";
        library "__trunctfhf2" as "__trunckfhf2";
        library "__trunctfsf2" as "__trunckfsf2";
        library "__trunctfdf2" as "__trunckfdf2";
        library "__floatsitf" as "__floatsikf";
        library "__floatditf" as "__floatdikf";
        library "__floattitf" as "__floattikf";
        library "__floatunsitf" as "__floatunsikf";
        library "__floatunditf" as "__floatundikf";
        library "__floatuntitf" as "__floatuntikf";
        library "__fixtfsi" as "__fixkfsi";
        library "__fixtfdi" as "__fixkfdi";
        library "__fixtfti" as "__fixkfti";
        library "__fixunstfsi" as "__fixunskfsi";
        library "__fixunstfdi" as "__fixunskfdi";
        library "__fixunstfti" as "__fixunskfti";
    }
}
