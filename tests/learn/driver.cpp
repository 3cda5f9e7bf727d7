// Runs the folds that `peeprule --cpp` wrote, as folds.cpp, on the module that `--tests` wrote.
// Each function gets the fold that its name starts with. The result goes to standard output, and a
// line for each function, with whether the fold fired, to standard error.
#include "folds.cpp"

#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"

static bool isNamedAfter(const Function &F, std::string Rule)
{
    std::replace(Rule.begin(), Rule.end(), '-', '_');
    std::replace(Rule.begin(), Rule.end(), '.', '_');
    return F.getName().split('.').first == Rule;
}

static void removeDeadCode(BasicBlock &Block)
{
    for (Instruction &I : make_early_inc_range(reverse(Block)))
        if (I.use_empty() && !I.getType()->isVoidTy())
            I.eraseFromParent();
}

int main(int, char **Arguments)
{
    LLVMContext Context;
    SMDiagnostic Error;
    std::unique_ptr<Module> M = parseIRFile(Arguments[1], Error, Context);
    if (!M) {
        Error.print(Arguments[0], errs());
        return 1;
    }
    for (Function &F : *M) {
        for (const auto *Entry = Folds; Entry->Name; Entry++) {
            if (F.empty() || !isNamedAfter(F, Entry->Name))
                continue;
            auto *Root = cast<Instruction>(F.front().getTerminator()->getOperand(0));
            IRBuilder<> Builder(Root);
            Value *New = Entry->Fold(Root, Builder, SimplifyQuery(M->getDataLayout(), Root));
            errs() << F.getName() << (New ? " fired\n" : " stayed\n");
            if (New)
                Root->replaceAllUsesWith(New);
            removeDeadCode(F.front());
        }
    }
    outs() << *M;
    return 0;
}
