// In the large code model, `adrp` does not reach.
extern int far; int f(void){return far;}
