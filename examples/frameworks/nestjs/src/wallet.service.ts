import { BadRequestException, Injectable } from "@nestjs/common";

@Injectable()
export class WalletService {
  private readonly balances = new Map<string, number>();

  balance(id: string): number {
    return this.balances.get(id) ?? 0;
  }

  async deposit(id: string, amount: number): Promise<number> {
    if (amount <= 0) {
      throw new BadRequestException("The amount must be positive");
    }
    this.balances.set(id, this.balance(id) + amount);
    return this.balance(id);
  }

  close(id: string): void {
    this.balances.delete(id);
  }
}
