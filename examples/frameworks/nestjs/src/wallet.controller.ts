import { Body, Controller, Delete, Param, Post } from "@nestjs/common";
// biome-ignore lint/style/useImportType: Nest finds what to inject by the type's value.
import { WalletService } from "./wallet.service";

@Controller("wallets")
export class WalletController {
  constructor(private readonly wallets: WalletService) {}

  @Post(":id")
  deposit(@Param("id") id: string, @Body("amount") amount: number): Promise<number> {
    return this.wallets.deposit(id, amount);
  }

  @Delete(":id")
  close(@Param("id") id: string): void {
    this.wallets.close(id);
  }
}
